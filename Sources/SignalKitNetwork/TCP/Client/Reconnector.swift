import SwiftSignalKit

/// The state machine behind a `TCPConnection`. Used only on its queue, which its links share.
final class Reconnector {
    let queue: Queue = Queue(name: "SignalKitNetwork.connection")
    let state: ValuePromise<TCPConnection.State> = ValuePromise(.disconnected(nil), ignoreRepeated: true)
    private let endpoints: [TCPEndpoint]
    private let framing: any Framing
    private let backoff: RetryBackoff
    private let stableAfter: Double
    private let options: TCPOptions
    private let resolve: Dialer.Resolver
    private let alarm: Alarm
    private var dialer: Dialer?
    private var link: TCPLink?
    /// The index of the endpoint to try next, or of the one in use.
    private var position: Int = 0
    /// The waits since the last stable link.
    private var retries: Int = 0

    init(
        endpoints: [TCPEndpoint], framing: any Framing, backoff: RetryBackoff, stableAfter: Double, options: TCPOptions,
        resolve: @escaping Dialer.Resolver
    ) {
        self.endpoints = endpoints
        self.framing = framing
        self.backoff = backoff
        self.stableAfter = stableAfter
        self.options = options
        self.resolve = resolve
        alarm = Alarm(clock: options.clock, queue: queue)
    }

    func connect() {
        guard dialer == nil, link == nil else { return }
        guard !endpoints.isEmpty else {
            return state.set(.disconnected(.invalidEndpoint("", reason: "the list of endpoints is empty")))
        }
        alarm.cancel()
        dial(untried: endpoints.count)
    }

    func reconnect() {
        dialer.take()?.cancel()
        link.take()?.abort()
        connect()
    }

    /// Returns the link that is closing, if there was one.
    func close() -> TCPLink? {
        alarm.cancel()
        dialer.take()?.cancel()
        retries = 0
        let last: TCPLink? = link.take()
        last?.close()
        state.set(.disconnected(nil))
        return last
    }

    /// Tries the endpoints in turn, without waiting in between.
    private func dial(untried: Int) {
        let endpoint: TCPEndpoint = endpoints[position]
        dialer = Dialer(endpoint, resolve: resolve, options: options, queue: queue) { [self] result in
            dialer = nil
            switch result {
            case .success(let (socket, peer)):
                adopt(TCPLink(socket, peer: peer, role: .client, framing: framing, options: options))
            case .failure(let error):
                position = (position + 1) % endpoints.count
                if untried > 1 { dial(untried: untried - 1) } else { wait(after: error) }
            }
        }
        state.set(.connecting(endpoint))
    }

    private func adopt(_ new: TCPLink) {
        link = new
        let start: UInt64 = options.clock.now
        let ended: (TCPError) -> Void = { [self] error in
            guard link == new else { return }
            link = nil
            // A server that accepts and then hangs up counts as one that is down.
            let wasStable: Bool = !(options.clock.seconds(since: start) < stableAfter)
            if wasStable { retries = 0 } else { position = (position + 1) % endpoints.count }
            wait(after: error)
        }
        new.closed.start(error: ended, completed: { ended(new.engine.sendRefusal ?? .closed) })
        state.set(.connected(new))
    }

    private func wait(after error: TCPError) {
        guard retries < backoff.maxRetries ?? .max else {
            retries = 0
            return state.set(.disconnected(error))
        }
        retries += 1
        let delay: Double = backoff.delay(beforeRetry: retries)
        alarm.set(after: delay, connect)
        state.set(.waitingToRetry(delay: delay, after: error))
    }
}
