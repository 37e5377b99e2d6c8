/** @import { Context } from './dsh.js' */

import { Attachments, admitImages, replaceInMcpResults, replaceInRequests } from './attachments.js'
import { Engine } from './engine.js'
import { readSettings } from './settings.js'
import { offerTools } from './tools.js'

export const name = 'image-evidence'

export const inject = ['llm']

/**
 * @param {Context} ctx
 * @param {Record<string, unknown> | null} [config]
 */
export function apply(ctx, config) {
  const settings = readSettings(config ?? {})
  const engine = new Engine(settings)
  const attachments = new Attachments(engine)
  /** @param {unknown} error */
  const warn = (error) => ctx.logger?.warn(`image-evidence: ${error instanceof Error ? error.message : error}`)

  // Taken before `admitImages` makes every model seem to see.
  const modelInfo = ctx.llm.resolveModelInfo?.bind(ctx.llm)
  /** @type {import('./attachments.js').IsTextOnly} */
  const isTextOnly = async (route, signal) => {
    try {
      return !(await modelInfo(route.provider, route.model, signal)).inputModalities?.includes('image')
    } catch (error) {
      // A route that is not known is left alone.
      if (!signal?.aborted) warn(error)
      return false
    }
  }

  /**
   * Each hook waits for its own services and fails on its own, since dsh changes often.
   *
   * @type {(services: string[], start: (ctx: Context) => void) => void}
   */
  const hook = (services, start) =>
    ctx.inject(services, (ctx) => {
      try {
        start(ctx)
      } catch (error) {
        warn(error)
      }
    })

  hook(['tools', 'fs', 'systemPrompt'], (ctx) => offerTools(ctx, engine, attachments, isTextOnly, warn))
  hook(['tools'], (ctx) => replaceInMcpResults(ctx, attachments, isTextOnly))
  hook(['llm', 'attachments'], (ctx) => {
    replaceInRequests(ctx, attachments, isTextOnly)
    // Only now: an image that was admitted and not replaced would end the turn.
    if (settings.acceptImages && typeof modelInfo === 'function') admitImages(ctx)
  })
}
