/** @import { Context, Execution } from './dsh.js' */
/** @import { Attachments } from './attachments.js' */
/** @import { Definition, Engine } from './engine.js' */

import { HANDLE_PREFIX } from './attachments.js'

/** The largest file that is read, in bytes. */
const MAX_BYTES = 256 << 20

/** Names that are no files, and that the binary reads itself. */
const NO_FILE = /^(data:|clipboard:$)/i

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
 * The binary's tools, as dsh registers them.
 *
 * @param {Context} ctx
 * @param {Engine} engine
 * @param {Attachments} attachments
 * @param {(error: unknown) => void} warn
 * @returns {Promise<object[]>}
 */
export async function makeTools(ctx, engine, attachments, warn) {
  /** @type {(name: string, execution: Execution) => Promise<Uint8Array | undefined>} */
  const load = async (name, execution) => {
    if (NO_FILE.test(name)) return undefined
    return name.startsWith(HANDLE_PREFIX) ? attachments.load(name, execution.signal) : readFile(ctx, engine, name, execution)
  }
  const definitions = await engine.definitions().catch((error) => (warn(error), [STAND_IN]))
  return definitions.map(({ name, description, parameters, images }) => ({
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
        if (path && typeof path === 'string') loaded.set(path, await load(path, execution))
      }
      return { evidence: await engine.call(name, args ?? {}, loaded, execution.signal) }
    },
  }))
}

/**
 * Reads through dsh's file system, which may be remote. Only when no file has the very name is the binary asked what else
 * it may mean.
 *
 * @param {Context} ctx
 * @param {Engine} engine
 * @param {string} name
 * @param {Execution} execution
 */
async function readFile(ctx, engine, name, execution) {
  const { agent, signal } = execution
  // Since 0.2.1 a session can change its folder, and its header keeps the first one.
  const cwd = agent && ((await ctx.get('workingDirectory')?.ensure(agent, signal)) ?? agent.session.header.cwd)
  /** @type {unknown} */
  let failure
  /** @param {string} path */
  const find = async (path) => {
    try {
      const target = await ctx.fs.resolve(path, { cwd, signal })
      const info = await ctx.fs.stat(target, signal)
      if (info?.type === 'file') return { target, version: info.version }
      throw new Error(`There is no image file ${target.displayPath}. Check the path.`)
    } catch (error) {
      // Windows refuses to look for a name with quotes, and the next spelling may have none.
      failure ??= error
    }
  }
  let file = await find(name)
  for (const path of file ? [] : (await engine.paths(name, signal)).slice(1)) file ??= await find(path)
  if (!file) throw failure
  const bytes = await ctx.fs.readBytes(file.target, signal, MAX_BYTES)
  ctx.emit('fs/observed', file.target, { kind: 'present', version: file.version }, execution)
  return bytes
}
