// A stand-in for dsh 0.2.3-alpha.2, for what it does differently from the real dsh that is tested. It keeps the order of
// events in that version's packages/core/agent-loop/src/agent.ts, and the rules of packages/core/tools/src/step.ts.
import { readFile, stat } from 'node:fs/promises'
import { resolve } from 'node:path'

import { apply } from '../src/index.js'
import { binary, corpus } from './support.js'

export const SEEING = 'deepseek-flash'
export const BLIND = 'deepseek-v4-pro'

export class LaterDsh {
  warnings = []
  /** dsh's own tools. */
  inherited = new Map([['read_image', { name: 'read_image', execute: async () => ({ evidence: "dsh's own" }) }]])
  /** The tools that were registered for the agent. */
  own = new Map()
  #listeners = new Map()
  #model

  constructor({ model, isCodeMode = false }) {
    this.#model = model
    this.ctx = {
      on: (name, listener) => this.#listeners.set(name, listener),
      inject: (_services, start) => start(this.ctx),
      effect() {},
      emit() {},
      get: (service) => ({ workingDirectory: { ensure: async () => corpus('') } })[service],
      logger: { warn: (message) => this.warnings.push(message) },
      llm: {
        resolveModelInfo: async (_provider, model) => ({ inputModalities: model === SEEING ? ['text', 'image'] : ['text'] }),
        stream: (options) => [options],
      },
      attachments: { readImage: async () => ({ data: await readFile(corpus('code-error.png')) }) },
      tools: {
        get: (name) => (isCodeMode ? (name === 'run_code' ? {} : undefined) : this.#tools().get(name)),
        register: (tool) => (this.own.set(tool.name, tool), () => this.own.delete(tool.name)),
      },
      fs: {
        resolve: async (path, { cwd }) => ({ displayPath: resolve(cwd, path) }),
        stat: ({ displayPath }) => stat(displayPath).then(() => ({ type: 'file' }), () => undefined),
        readBytes: ({ displayPath }) => readFile(displayPath),
      },
    }
    const current = () => ({ provider: 'deepseek-official', model: this.#model })
    const session = { header: { cwd: '/the/first/folder' }, requestHeader: () => ({ config: current() }) }
    this.agent = { ctx: this.ctx, options: {}, model: { current }, session }
    apply(this.ctx, { binary })
  }

  /** With an agent, whose creation has been awaited. */
  static async start(options) {
    const dsh = new LaterDsh(options)
    if ((await dsh.fire('agent/created', { agent: dsh.agent })) !== undefined) throw new Error('later listeners were skipped')
    return dsh
  }

  #tools() {
    return new Map([...this.inherited, ...this.own])
  }

  fire(name, ...args) {
    return this.#listeners.get(name)?.(...args)
  }

  /** Nothing waits for the listeners. */
  select(model) {
    this.#model = model
    this.fire('session/event', this.agent.session, { type: 'model/selection' })
  }

  /** One step, in which the model reads an image in the session's current folder. */
  async step() {
    const toolStep = this.#tools()
    await this.fire('system-prompt/assemble', {}, { agent: this.agent, toolStep }, async () => ({ variables: {} }))
    const tool = toolStep.get('read_image')
    const isCallable = tool === this.#tools().get('read_image')
    const result = isCallable ? (await tool.execute({ file_path: 'code-error.png' }, { agent: this.agent })).evidence : 'UNKNOWN_TOOL'
    this.fire('session/event', this.agent.session, { type: 'step/end' })
    return result
  }
}
