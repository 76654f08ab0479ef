export interface App {
  name: string;
  application: string;
  families: string[];
  /** Whether the desktop image that holds it is built. */
  installed: boolean;
}

export async function listApps(): Promise<App[]> {
  const { packs } = await import('../packs/index.ts');
  const { imageIsBuilt } = await import('./installed.ts');
  const installed = await imageIsBuilt();
  return packs.map(({ name, application, families }) => ({
    name,
    application,
    families: families.map((family) => family.name),
    installed,
  }));
}
