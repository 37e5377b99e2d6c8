/** @import { Agent, Context, Route, Session } from './dsh.js' */
/** @import { IsTextOnly } from './routes.js' */

/** What one agent has of our tools. Ours shadows dsh's own `read_image`. */
class Offer {
  /** @type {object[] | undefined} */
  #wanted
  /** @type {(() => void)[] | undefined} */
  #disposers
  /** @type {Promise<unknown>} */
  #lastDecision = Promise.resolve()
  /** Whether a step is under way whose tools dsh has fixed. To replace one of them now would make its calls fail. */
  isFixed = false

  /** @param {Agent} agent */
  constructor(agent) {
    this.agent = agent
  }

  /**
   * Decisions take effect in the order in which they were asked for. Resolves to whether the tools changed.
   *
   * @param {() => Promise<object[] | undefined>} choose
   */
  decide(choose) {
    const decision = this.#lastDecision.then(async () => {
      this.#wanted = await choose()
      return this.apply()
    })
    this.#lastDecision = decision.catch(() => {})
    return decision
  }

  apply() {
    if (this.isFixed || Boolean(this.#wanted) === Boolean(this.#disposers)) return false
    this.withdraw()
    if (this.#wanted) {
      this.#disposers = []
      for (const tool of this.#wanted) this.#disposers.push(this.agent.ctx.tools.register(tool))
    }
    return true
  }

  withdraw() {
    for (const dispose of this.#disposers ?? []) dispose()
    this.#disposers = undefined
  }
}

/**
 * Gives each agent the image tools while its model is text-only.
 *
 * Up to 0.2.1-rc.2 the model is known only when a step's prompt is assembled, and tools can still change then. Later
 * versions fix the tools before that, and tell of the model earlier. So each of those moments makes the same decision.
 *
 * @param {Context} ctx
 * @param {() => Promise<object[]>} makeTools
 * @param {IsTextOnly} isTextOnly
 * @param {(error: unknown) => void} warn
 */
export function offerTools(ctx, makeTools, isTextOnly, warn) {
  /** @type {Map<Session, Offer>} */
  const offers = new Map()

  /** @param {Agent} agent */
  const offerOf = (agent) => {
    const offer = offers.get(agent.session) ?? new Offer(agent)
    offers.set(agent.session, offer)
    return offer
  }

  /**
   * A preset with neither is meant to be small, and stays so. In code mode, dsh 0.2.3 lists nothing but `run_code`.
   *
   * @param {Agent} agent
   */
  const readsImages = (agent) => ['read_image', 'run_code'].some((name) => ctx.tools.get(name, agent) !== undefined)

  /** @type {(offer: Offer, assembled?: Route, signal?: AbortSignal) => Promise<boolean>} */
  const update = (offer, assembled, signal) => {
    const { agent } = offer
    const choose = async () => {
      const route = agent.model?.current() ?? assembled
      const tools = route && (await isTextOnly(route, signal)) && readsImages(agent) ? await makeTools() : undefined
      // The agent or the plugin may have gone meanwhile.
      return offers.get(agent.session) === offer ? tools : undefined
    }
    return offer.decide(choose).catch((error) => (warn(error), false))
  }

  // dsh waits for this before the first step. A listener that returned a value would keep the later ones from running.
  ctx.on('agent/created', async ({ agent, signal }) => void (await update(offerOf(agent), undefined, signal)))
  ctx.on('session/event', (session, { type }) => {
    const offer = offers.get(session)
    if (offer && ['model/selection', 'agent-preset/selected'].includes(type)) update(offer)
    if (offer?.isFixed && ['step/end', 'turn/end'].includes(type)) {
      offer.isFixed = false
      // At once, since the next step may start without a pause.
      offer.apply()
    }
  })
  ctx.on(
    'system-prompt/assemble',
    async (_assembly, context, next) => {
      if (!context.agent) return next()
      const offer = offerOf(context.agent)
      if (context.toolStep ?? context.toolSet) offer.isFixed = true
      const assembly = await next()
      return (await update(offer, assembly.variables, context.signal)) ? ctx.systemPrompt.assemble(context) : assembly
    },
    // Outermost, so that the model chosen in the interface is known.
    { prepend: true },
  )
  ctx.on('agent/disposed', ({ agent }) => void offers.delete(agent.session))
  ctx.effect(() => () => {
    for (const offer of offers.values()) offer.withdraw()
    offers.clear()
  })
}
