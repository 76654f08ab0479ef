import { type Role, ROLES } from '../../model/candidate.ts';
import { shortModelName } from '../../model/chat.ts';
import { UserError } from '../../model/errors.ts';
import type { RoleSettings } from '../../model/requests/generate.ts';
import { type ChatModel, ChatModels, type ChatOptions } from '../../policy/chat/model.ts';

/** Each role's model, under one set of caps. It sends nothing, and refuses settings that cannot work. */
export async function openRoleModels(
  { model, roleModels = {}, chat }: Pick<RoleSettings, 'roleModels' | 'chat'> & { model: string },
  options?: ChatOptions,
): Promise<Record<Role, ChatModel>> {
  const used = ROLES.map((role) => roleModels[role] ?? model).flatMap((name) => [name, shortModelName(name)]);
  const stray = chat?.prices?.find((price) => price.model !== undefined && !used.includes(price.model));
  if (stray) throw new UserError(`There is a price for ${stray.model}, and no role uses that model.`);
  const models = new ChatModels(chat, options);
  const opened = await Promise.all(
    ROLES.map(async (role) => [role, await models.open(roleModels[role] ?? model)]),
  );
  return Object.fromEntries(opened) as Record<Role, ChatModel>;
}
