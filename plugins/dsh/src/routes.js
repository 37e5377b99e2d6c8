/** @import { Context, Execution, Route } from './dsh.js' */
/** @typedef {(route: Route, signal?: AbortSignal) => Promise<boolean>} IsTextOnly */

/**
 * Tells text-only models from those that see. Call it before `admitImages` makes every model seem to see.
 *
 * @param {Context} ctx
 * @param {(error: unknown) => void} warn
 * @returns {IsTextOnly}
 */
export function textOnlyTest(ctx, warn) {
  const modelInfo = ctx.llm.resolveModelInfo?.bind(ctx.llm)
  return async (route, signal) => {
    try {
      return !(await modelInfo(route.provider, route.model, signal)).inputModalities?.includes('image')
    } catch (error) {
      // A route that is not known is left alone.
      if (!signal?.aborted) warn(error)
      return false
    }
  }
}

/**
 * Whether a text-only model made this tool call.
 *
 * @param {Execution} execution
 * @param {IsTextOnly} isTextOnly
 */
export async function isFromTextOnly({ agent, signal }, isTextOnly) {
  return agent !== undefined && isTextOnly(agent.session?.requestHeader?.()?.config ?? agent.options, signal)
}
