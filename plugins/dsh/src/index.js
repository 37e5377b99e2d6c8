/** @import { Context } from './dsh.js' */

import { Attachments, admitImages, replaceInMcpResults, replaceInRequests } from './attachments.js'
import { reportChanges } from './changes.js'
import { Engine } from './engine.js'
import { offerTools } from './offer.js'
import { textOnlyTest } from './routes.js'
import { readSettings } from './settings.js'
import { makeTools } from './tools.js'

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
  const isTextOnly = textOnlyTest(ctx, warn)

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

  hook(['tools', 'fs', 'systemPrompt'], (ctx) => offerTools(ctx, () => makeTools(ctx, engine, attachments, warn), isTextOnly, warn))
  hook(['tools'], (ctx) => replaceInMcpResults(ctx, attachments, isTextOnly))
  const { captureAfter } = settings
  if (captureAfter) hook(['tools'], (ctx) => reportChanges(ctx, engine, captureAfter, isTextOnly))
  hook(['llm', 'attachments'], (ctx) => {
    replaceInRequests(ctx, attachments, isTextOnly)
    // Only now: an image that was admitted and not replaced would end the turn.
    if (settings.acceptImages && typeof ctx.llm.resolveModelInfo === 'function') admitImages(ctx)
  })
}
