import type Dockerode from 'dockerode';
import { z } from 'zod';

const infoSchema = z.object({
  MemoryLimit: z.boolean().optional(),
  PidsLimit: z.boolean().optional(),
  CgroupVersion: z.string().optional(),
  Rootless: z.boolean().optional(),
});

/** A warning for an engine that takes a desktop's limits and ignores them. `info` is what it says of itself. */
export function warningOfLimits(info: unknown): string | undefined {
  const { MemoryLimit, PidsLimit, CgroupVersion, Rootless } = infoSchema.parse(info);
  // Podman reports what the kernel can do, and not what its user may.
  const ignores = MemoryLimit === false || PidsLimit === false || (Rootless && CgroupVersion === '1');
  if (!ignores) return undefined;
  return (
    "This container engine cannot limit a desktop's memory and processes, so an agent with a terminal could " +
    'exhaust the machine. Run it as root, or on a system with cgroup v2.'
  );
}

export async function warnOfLimits(docker: Dockerode, warn: (message: string) => void): Promise<void> {
  const warning = warningOfLimits(await docker.info());
  if (warning) warn(warning);
}
