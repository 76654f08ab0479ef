export interface App {
  name: string;
  application: string;
  families: string[];
  /** Whether the desktop image that holds it is built. */
  installed: boolean;
}

export async function listApps(): Promise<App[]> {
  const { packs } = await import('../packs/index.ts');
  const installed = await imageIsBuilt();
  return packs.map(({ name, application, families }) => ({
    name,
    application,
    families: families.map((family) => family.name),
    installed,
  }));
}

/** Looks only: listing apps starts and builds nothing. */
async function imageIsBuilt(): Promise<boolean> {
  const [{ findEngine }, { findImage }] = await Promise.all([
    import('../desktop/engine.ts'),
    import('../desktop/image.ts'),
  ]);
  const docker = await findEngine();
  return docker !== undefined && (await findImage(docker)) !== undefined;
}
