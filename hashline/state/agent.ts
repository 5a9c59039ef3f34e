/** One of the agents in a conversation. */
export interface Agent {
  /** Its name, which must stay the same across restarts. */
  id: string;
  /** Whether it may hold anchors from before. If the store does not know it, anchors are reset. */
  resumed?: boolean;
  /** The agent from which it inherits what was shown, on its first call. */
  forkOf?: string;
  /** The first `message` that the fork does not share; by default it shares all. */
  forkAt?: number;
  /** The place in its conversation of the model's message that makes this call. */
  message?: number;
  /** Whether that message's calls were all written before any result, so cannot rely on one. */
  sentTogether?: boolean;
  /** Gives a number that grows with the conversation, to mark anchors after a reset. Default: time. */
  epoch?: () => number;
}
