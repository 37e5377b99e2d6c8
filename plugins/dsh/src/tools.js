/** @import { Agent, Context, Execution } from './dsh.js' */
/** @import { Attachments, IsTextOnly } from './attachments.js' */
/** @import { Definition, Engine } from './engine.js' */

import { HANDLE_PREFIX } from './attachments.js'

/** The largest file that is read, in bytes. */
const MAX_BYTES = 256 << 20

/**
 * Offered when the binary does not run, so that a call tells the model why.
 *
 * @type {Definition}
 */
const STAND_IN = {
  name: 'read_image',
  description: 'Read an image file as text.',
  parameters: { type: 'object', properties: { file_path: { type: 'string' } }, required: ['file_path'] },
  images: ['file_path'],
}

/**
 * Gives each agent the image tools while its model is text-only. Ours shadows dsh's own `read_image`.
 *
 * @param {Context} ctx
 * @param {Engine} engine
 * @param {Attachments} attachments
 * @param {IsTextOnly} isTextOnly
 * @param {(error: unknown) => void} warn
 */
export function offerTools(ctx, engine, attachments, isTextOnly, warn) {
  /** @type {(path: string, execution: Execution) => Promise<Uint8Array>} */
  const readImage = async (path, execution) => {
    const { agent, signal } = execution
    if (path.startsWith(HANDLE_PREFIX)) return attachments.load(path, signal)
    // Through dsh's file system, which may be remote.
    const target = await ctx.fs.resolve(path, { cwd: agent?.session.header.cwd, signal })
    const info = await ctx.fs.stat(target, signal)
    if (info?.type !== 'file') throw new Error(`There is no image file ${target.displayPath}. Check the path.`)
    const bytes = await ctx.fs.readBytes(target, signal, MAX_BYTES)
    ctx.emit('fs/observed', target, { kind: 'present', version: info.version }, execution)
    return bytes
  }

  /** @param {Definition} definition */
  const toTool = ({ name, description, parameters, images }) => ({
    name,
    description,
    parameters,
    isConcurrencySafe: () => true,
    output: {
      // In code mode a program gets the value and not the rendered text.
      schema: { type: 'object', properties: { evidence: { type: 'string' } }, required: ['evidence'] },
      render: (/** @type {unknown} */ _args, /** @type {{ evidence: string }} */ value) => [{ type: 'text', text: value.evidence }],
    },
    /** @type {(args: Record<string, unknown> | undefined, execution: Execution) => Promise<{ evidence: string }>} */
    execute: async (args, execution) => {
      const loaded = new Map()
      for (const path of images.map((key) => args?.[key])) {
        if (path && typeof path === 'string') loaded.set(path, await readImage(path, execution))
      }
      return { evidence: await engine.call(name, args ?? {}, loaded, execution.signal) }
    },
  })

  /** @type {Map<Agent, (() => void)[]>} */
  const offered = new Map()

  /** @param {Agent} agent */
  const withdraw = (agent) => {
    for (const dispose of offered.get(agent) ?? []) dispose()
    offered.delete(agent)
  }

  /** @param {Agent} agent */
  const offer = async (agent) => {
    const definitions = await engine.definitions().catch((error) => (warn(error), [STAND_IN]))
    if (offered.has(agent)) return
    /** @type {(() => void)[]} */
    const disposers = []
    offered.set(agent, disposers)
    for (const definition of definitions) disposers.push(agent.ctx.tools.register(toTool(definition)))
  }

  ctx.on(
    'system-prompt/assemble',
    async (_assembly, context, next) => {
      const assembly = await next()
      try {
        const { agent, signal } = context
        if (!agent) return assembly
        // A preset without read_image is meant to be small, and stays so.
        const isWanted = (await isTextOnly(assembly.variables, signal)) && ctx.tools.get('read_image', agent) !== undefined
        if (isWanted === offered.has(agent)) return assembly
        if (isWanted) await offer(agent)
        else withdraw(agent)
        return await ctx.systemPrompt.assemble(context)
      } catch (error) {
        warn(error)
        return assembly
      }
    },
    // Outermost, so that the model chosen in the interface is known.
    { prepend: true },
  )
  ctx.on('agent/disposed', ({ agent }) => void offered.delete(agent))
  ctx.effect(() => () => [...offered.keys()].forEach(withdraw))
}
