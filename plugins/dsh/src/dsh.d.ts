/** The parts of dsh that the plugin uses. No dsh package is imported, since a second copy of one breaks every tool. */

export interface Route {
  provider?: string
  model?: string
}

export interface Attachment {
  attachmentId: string
  name?: string
}

export interface Block {
  type: string
  text?: string
  attachment?: Attachment
  content?: Block[]
}

export interface Message {
  content?: Block[]
}

export interface StreamOptions extends Route {
  messages: Message[]
  signal?: AbortSignal
}

export interface Agent {
  ctx: Context
  options: Route
  session: { header: { cwd?: string }; requestHeader(): { config?: Route } | undefined }
}

export interface Execution {
  agent?: Agent
  signal?: AbortSignal
}

export interface ToolResult {
  isError: boolean
  value?: { content?: { type?: string; data?: unknown }[] }
  content: Block[]
}

export interface Decision {
  kind: string
  content?: Block[]
  value?: unknown
}

export interface Assembly {
  variables: Route
}

export interface AssemblyContext {
  agent?: Agent
  signal?: AbortSignal
}

export interface ModelInfo {
  inputModalities?: string[]
}

interface Target {
  displayPath: string
}

interface Events {
  'system-prompt/assemble'(assembly: Assembly, context: AssemblyContext, next: () => Promise<Assembly>): Promise<Assembly>
  'agent/disposed'(event: { agent: Agent }): void
  'llm/stream'(options: StreamOptions, next: () => AsyncIterable<unknown>): AsyncIterable<unknown>
  'tools/post-execute'(execution: Execution, result: ToolResult, next: () => Promise<Decision>): Promise<Decision>
}

export interface Context {
  on<Name extends keyof Events>(name: Name, listener: Events[Name], options?: { prepend: boolean }): void
  emit(name: string, ...details: unknown[]): void
  effect(start: () => () => void): void
  inject(services: string[], start: (ctx: Context) => void): void
  logger?: { warn(message: string): void }
  llm: {
    resolveModelInfo(provider?: string, model?: string, signal?: AbortSignal): Promise<ModelInfo>
    stream(options: StreamOptions): AsyncIterable<unknown>
  }
  tools: { get(name: string, agent: Agent): unknown; register(tool: object): () => void }
  systemPrompt: { assemble(context: AssemblyContext): Promise<Assembly> }
  attachments: { readImage(attachment: Attachment, signal?: AbortSignal): Promise<{ data: Uint8Array }> }
  fs: {
    resolve(path: string, options: { cwd?: string; signal?: AbortSignal }): Promise<Target>
    stat(target: Target, signal?: AbortSignal): Promise<{ type: string; version: unknown } | undefined>
    readBytes(target: Target, signal: AbortSignal | undefined, maxBytes: number): Promise<Uint8Array>
  }
}
