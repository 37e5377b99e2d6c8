/** @import { Context, Execution } from './dsh.js' */
/** @import { Engine } from './engine.js' */
/** @import { IsTextOnly } from './routes.js' */
/** @import { CaptureAfter } from './settings.js' */

import { isFromTextOnly } from './routes.js'

/**
 * Adds to the results of some tools what they changed on the screen. A failed capture is a sentence, and the tool runs.
 *
 * @param {Context} ctx
 * @param {Engine} engine
 * @param {CaptureAfter} settings
 * @param {IsTextOnly} isTextOnly
 */
export function reportChanges(ctx, engine, { tools, preset, seconds }, isTextOnly) {
  /** @type {WeakMap<Execution, string>} */
  const reports = new WeakMap()
  /** @param {Error} error */
  const explain = (error) => `It could not be captured: ${error?.message}`

  // This runs once the user has approved the call, but dsh takes no content from it.
  ctx.on(
    'tools/execute',
    async (execution, next) => {
      // What a program's inner call adds would not reach the model.
      if (execution.parent || !tools.test(execution.name) || !(await isFromTextOnly(execution, isTextOnly))) return next()
      const finish = await engine.watch(preset, seconds, execution.signal).catch((error) => () => Promise.reject(error))
      try {
        return await next()
      } finally {
        reports.set(execution, await finish().catch(explain))
      }
    },
    // Outermost, so that the wait does not count against the tool's own time limit.
    { prepend: true },
  )
  ctx.on(
    'tools/post-execute',
    async (execution, result, next) => {
      const [decision, report] = [await next(), reports.get(execution)]
      if (report === undefined || decision.kind !== 'accept' || 'value' in decision) return decision
      const text = `\nThe screen's region "${preset}", before and after this call:\n${report}\n`
      return { ...decision, content: [...(decision.content ?? result.content), { type: 'text', text }] }
    },
    // Outermost, so that it adds to what the others made of the result.
    { prepend: true },
  )
}
