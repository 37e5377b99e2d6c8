import { execFile, spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { delimiter, join } from 'node:path'
import { json } from 'node:stream/consumers'
import { setTimeout } from 'node:timers/promises'
import { promisify } from 'node:util'

import { binary, corpus, fixture, pack, plugin, scratch } from './support.js'

const DSH = join(plugin, 'test/dsh/node_modules/.bin/dsh')

export const BLIND = 'deepseek-v4-pro'
export const SEEING = 'eyes'

/** Real dsh with the packed plugin, talking to a scripted model on loopback. */
export class Harness {
  /** The bodies of the requests that the model got. */
  requests = []
  /** For each coming request, the tool calls to answer with, as [name, arguments]. After them it says "done". */
  script = []

  static async start() {
    const harness = new Harness()
    const root = (harness.root = scratch())
    harness.work = join(root, 'work')
    mkdirSync(harness.work)
    cpSync(corpus('code-error.png'), join(harness.work, 'shot.png'))
    cpSync(fixture('secrets.png'), join(harness.work, 'secrets.png'))
    cpSync(corpus('code-error.png'), join(root, 'Screenshot at 9.05.12\u202FAM.png'))
    writeFileSync(join(harness.work, 'notes.png'), 'not an image')
    harness.model = createServer((request, response) => harness.#answer(request, response)).listen(0, '127.0.0.1')
    await once(harness.model, 'listening')
    harness.env = {
      PATH: [join(plugin, 'node_modules/.bin'), process.env.PATH].join(delimiter),
      HOME: root,
      TMPDIR: root,
      DSH_HOME: join(root, 'dsh'),
      DSH_AGENTS_HOME: join(root, 'agents'),
      DSH_TELEMETRY_DISABLED: '1',
      DEEPSEEK_API_KEY: 'mock',
      DEEPSEEK_BASE_URL: `http://127.0.0.1:${harness.model.address().port}`,
      npm_config_update_notifier: 'false',
    }
    const tarball = pack('--binary', binary, '--out', root)
    for (const profile of ['headless', 'web']) await harness.#dsh(['plugin', '--profile', profile, 'add', tarball, '--offline'])
    return harness
  }

  async #answer(request, response) {
    const body = await json(request)
    this.requests.push(body)
    const scripted = this.script.shift()
    // A real model calls only what it was offered.
    const missing = scripted?.find(([name]) => !body.tools?.some((tool) => tool.function.name === name))
    if (missing) return response.writeHead(400).end(JSON.stringify({ error: { message: `${missing[0]} was not offered` } }))
    const calls = scripted?.map(([name, args], index) => ({
      index,
      id: `call-${this.requests.length}-${index}`,
      type: 'function',
      function: { name, arguments: JSON.stringify(args) },
    }))
    const events = [
      { choices: [{ index: 0, delta: { role: 'assistant', reasoning_content: 'thinking' } }] },
      { choices: [{ index: 0, delta: calls ? { tool_calls: calls } : { content: 'done' } }] },
      {
        choices: [{ index: 0, delta: {}, finish_reason: calls ? 'tool_calls' : 'stop' }],
        usage: { prompt_tokens: 10, completion_tokens: 2 },
      },
    ]
    response.setHeader('content-type', 'text/event-stream')
    response.end(`${events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('')}data: [DONE]\n\n`)
  }

  #dsh(args, env = {}) {
    const running = promisify(execFile)(DSH, args, { cwd: this.work, env: { ...this.env, ...env }, timeout: 180_000 })
    running.child.stdin.end()
    return running
  }

  /** Resets the model and dsh's saved choices, and returns the arguments that apply `rows`. */
  #prepare({ model = BLIND, rows = [], script = [] }) {
    Object.assign(this, { requests: [], script: [...script] })
    rmSync(join(this.env.DSH_HOME, 'settings.yaml'), { force: true })
    const patch = [
      ...['session-title-llm', 'web-search-deepseek', 'tool-web'].map((id) => ({ id, disabled: true })),
      { id: 'llm-deepseek', config: { models: [{ id: BLIND }, { id: SEEING, inputModalities: ['text', 'image'] }] } },
      { id: 'agent-default-model', config: { provider: 'deepseek-official', model } },
      ...rows,
    ]
    writeFileSync(join(this.root, 'test.yml'), JSON.stringify(patch))
    return ['--patch', join(this.root, 'test.yml')]
  }

  /** Runs one turn, and returns the model's requests and the results of its tool calls. */
  async headless(options) {
    await this.#dsh(['--profile', 'headless', ...this.#prepare(options), 'look at the image'], options.env)
    const results = this.requests.at(-1).messages.filter((message) => message.role === 'tool')
    return { requests: this.requests, results: results.map((message) => message.content) }
  }

  /** Runs `use` with one session of the web app. */
  async web(options, use) {
    const args = ['--profile', 'web', ...this.#prepare(options), '--no-open', '--port', '0']
    const server = spawn(DSH, args, { cwd: this.work, env: this.env, stdio: ['ignore', 'pipe', 'inherit'] })
    const closed = once(server, 'close')
    try {
      const url = await new Promise((resolve, reject) => {
        server.stdout.on('data', (text) => /http:\/\/[\w.]+:\d+/.exec(text)?.forEach(resolve))
        closed.then(() => reject(new Error('dsh ended before it served')))
      })
      const call = async (method, payload) => {
        const body = JSON.stringify({ type: 'client-request', rpcId: randomUUID(), method, payload })
        const response = await fetch(`${url}/api/${method}`, { method: 'POST', headers: { 'content-type': 'application/json' }, body })
        const { result } = await response.json()
        if (!result.ok) throw new Error(`${method}: ${JSON.stringify(result.error)}`)
        return result.value
      }
      const { sessionId } = await call('session.create', { cwd: this.work })
      let turns = 0
      await use({
        selectModel: (model) => call('session.selectModel', { sessionId, provider: 'deepseek-official', model }),
        prompt: async (...content) => {
          await call('session.prompt', { sessionId, mode: 'queue', content })
          turns += 1
          while (JSON.stringify(await call('session.history', { sessionId })).split('"turn/end"').length <= turns) await setTimeout(200)
          return this.requests.at(-1)
        },
      })
    } finally {
      server.kill()
      await closed
    }
  }
}
