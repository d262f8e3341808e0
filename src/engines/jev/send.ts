import type { HttpCall } from '../../net/http-call';
import { post } from '../../net/post';
import { readReply } from './replies';
import { requestBody } from './request-body';
import type { SystemOneReply, SystemOneRequest } from './system-one';

export async function send(
  target: Omit<HttpCall, 'body'>,
  model: string,
  request: SystemOneRequest,
): Promise<SystemOneReply> {
  const call = { ...target, body: requestBody(model, request) };
  return readReply(call, await post(call), model);
}
