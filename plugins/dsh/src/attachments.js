/** @import { Attachment, Block, Context } from './dsh.js' */
/** @import { Engine } from './engine.js' */
/** @import { IsTextOnly } from './routes.js' */
/** @typedef {(signal?: AbortSignal) => Promise<Uint8Array>} Load */

import { digest } from './engine.js'
import { Recent } from './recent.js'
import { isFromTextOnly } from './routes.js'

export const HANDLE_PREFIX = 'attachment:'

/** Bytes of MCP images that are kept for follow-up questions. dsh's store holds the others. */
const KEPT_BYTES = 64 << 20

/** Images that have no file: pasted, in history, or returned by other tools. */
export class Attachments {
  #engine
  /** @type {Recent<Load>} */
  #loaders = new Recent(KEPT_BYTES)
  /**
   * Failures are kept too: text that changed between requests would defeat the provider's prompt cache.
   *
   * @type {Recent<string>}
   */
  #texts = new Recent(8_000_000)

  /** @param {Engine} engine */
  constructor(engine) {
    this.#engine = engine
  }

  /**
   * @param {string} handle
   * @param {AbortSignal} [signal]
   */
  load(handle, signal) {
    const load = this.#loaders.get(handle)
    if (!load) throw new Error(`There is no image ${handle} any more. Get it again, or ask the user to attach it again.`)
    return load(signal)
  }

  /**
   * The block that stands for an image. It rejects only when `signal` fires.
   *
   * @param {string} id Ends in the content's digest.
   * @param {Load} load
   * @param {number} heldBytes What `load` keeps in memory.
   * @param {AbortSignal} [signal]
   * @returns {Promise<Block>}
   */
  async describe(id, load, heldBytes, signal) {
    const handle = HANDLE_PREFIX + id.slice(-16)
    this.#loaders.set(handle, load, heldBytes + 1024)
    let text = this.#texts.get(handle)
    if (text === undefined) {
      try {
        text = await this.#engine.call('read_image', { file_path: handle }, new Map([[handle, await load(signal)]]), signal)
      } catch (error) {
        signal?.throwIfAborted()
        text = `It could not be read, so do not guess what it shows. ${error instanceof Error ? error.message : error}`
      }
      this.#texts.set(handle, text, text.length)
    }
    // Adjacent text blocks are sent with nothing between them.
    return { type: 'text', text: `\nAn image, whose file_path is ${handle}\n${text}\n` }
  }
}

/** @type {(content: Block[] | undefined) => boolean} */
const hasImage = (content) => Array.isArray(content) && content.some((block) => block.type === 'image' || hasImage(block.content))

/**
 * dsh stores a large image downscaled, and keeps no original.
 *
 * @param {Attachment | undefined} attachment
 */
function downscaleNote(attachment) {
  if (!attachment?.originalDimensions) return ''
  const { width, height } = attachment.originalDimensions
  return (
    `«dsh downscaled this image from ${width}x${height} before it was read, so small text may be misread or missing. ` +
    `Multiply boxes by ${(width / attachment.width).toFixed(2)} for the original. To read that, ask for its file.»\n`
  )
}

/**
 * Replaces images on their way to a text-only model. The stored conversation keeps them, for a model that can see.
 *
 * @param {Context} ctx
 * @param {Attachments} attachments
 * @param {IsTextOnly} isTextOnly
 */
export function replaceInRequests(ctx, attachments, isTextOnly) {
  if (typeof ctx.llm.stream !== 'function' || typeof ctx.attachments.readImage !== 'function') {
    throw new Error('this dsh has no llm.stream or attachments.readImage')
  }
  /** @type {<Holder extends { content?: Block[] }>(holder: Holder, signal?: AbortSignal) => Promise<Holder>} */
  const replace = async (holder, signal) => {
    if (!holder.content || !hasImage(holder.content)) return holder
    const blocks = holder.content.map(async (block) => {
      if (block.type !== 'image') return replace(block, signal)
      const attachment = /** @type {Attachment} */ (block.attachment)
      /** @type {Load} */
      const load = async (signal) => (await ctx.attachments.readImage(attachment, signal)).data
      const { type, text } = await attachments.describe(String(attachment?.attachmentId), load, 0, signal)
      return { type, text: text + downscaleNote(attachment) }
    })
    return { ...holder, content: await Promise.all(blocks) }
  }
  ctx.on('llm/stream', (options, next) => {
    if (!options.messages?.some((message) => hasImage(message.content))) return next()
    return (async function* () {
      if (!(await isTextOnly(options, options.signal))) return yield* next()
      // The options are frozen and `next` takes none, so the request starts again, now without images.
      const messages = await Promise.all(options.messages.map((message) => replace(message, options.signal)))
      yield* ctx.llm.stream({ ...options, messages })
    })()
  })
}

/**
 * Has dsh admit images for text-only models. It asks before any event fires, so its method is wrapped.
 *
 * @param {Context} ctx
 */
export function admitImages(ctx) {
  const { llm } = ctx
  const inner = llm.resolveModelInfo
  // Another plugin may wrap ours, so it is switched off and left in place.
  let isOn = true
  llm.resolveModelInfo = async (...args) => {
    const info = await inner.apply(llm, args)
    if (!isOn || info.inputModalities?.includes('image')) return info
    return { ...info, inputModalities: [...(info.inputModalities ?? ['text']), 'image'] }
  }
  ctx.effect(() => () => (isOn = false))
}

/**
 * Reads the images in MCP results from their raw bytes, since dsh's store refuses or downscales large screenshots.
 *
 * @param {Context} ctx
 * @param {Attachments} attachments
 * @param {IsTextOnly} isTextOnly
 */
export function replaceInMcpResults(ctx, attachments, isTextOnly) {
  ctx.on('tools/post-execute', async (execution, result, next) => {
    const decision = await next()
    const parts = result.isError ? undefined : result.value?.content
    const images = Array.isArray(parts) ? parts.filter((part) => part?.type === 'image' && typeof part.data === 'string') : []
    const isUntouched = decision.kind === 'accept' && !('content' in decision) && !('value' in decision)
    if (images.length === 0 || !isUntouched || !(await isFromTextOnly(execution, isTextOnly))) return decision
    const evidence = images.map(({ data }) => {
      const bytes = Buffer.from(String(data), 'base64')
      return attachments.describe(digest(bytes), async () => bytes, bytes.length, execution.signal)
    })
    // In an image's place the content has a note or, since 0.2.0, the stored copy.
    const rest = result.content
      .filter((block) => block.type !== 'image')
      .map((block) => (block.text ? { ...block, text: block.text.replace(/^\[image unavailable: .*\]$\n?/gm, '') } : block))
    return { ...decision, content: [...rest.filter((block) => block.text !== ''), ...(await Promise.all(evidence))] }
  })
}
