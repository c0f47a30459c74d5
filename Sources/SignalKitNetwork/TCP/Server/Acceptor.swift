import SwiftSignalKit

/// Accepts links for a `TCPListener` while it has a subscriber. Used only on its queue.
final class Acceptor {
    typealias Taker = (subscriber: Subscriber<TCPLink, TCPError>, isOpen: () -> Bool)

    /// The seconds to rest when accepting fails. The socket stays readable, so waiting for it would spin.
    static let pause: Double = 0.1

    let queue: Queue = Queue(name: "SignalKitNetwork.listener")
    /// Completes once the port is free.
    let closed: PublishSubject<Never, NoError> = PublishSubject()
    private let framing: any Framing
    private let options: TCPOptions
    private let alarm: Alarm
    /// `nil` once closed.
    private var watched: WatchedSocket?
    private var taker: Taker?

    init(_ socket: Socket, framing: any Framing, options: TCPOptions) {
        self.framing = framing
        self.options = options
        alarm = Alarm(clock: options.clock, queue: queue)
        watched = WatchedSocket(socket, queue: queue)
        // On Linux the first timer of a process needs a descriptor, and there may be none when the pause is due.
        options.clock.after(Self.pause) {}
    }

    func attach(_ new: Taker) {
        guard watched != nil else { return new.subscriber.putCompletion() }
        guard taker?.isOpen() != true else { return new.subscriber.putError(.alreadySubscribed) }
        taker = new
        accept()
    }

    func close() {
        alarm.cancel()
        watched.take()?.close { [self] in
            taker.take()?.subscriber.putCompletion()
            closed.putCompletion()
        }
    }

    private func accept() {
        guard let watched, let taker, taker.isOpen(), !alarm.isSet else { return }
        do {
            guard let (socket, peer) = try watched.socket.acceptNext() else { return watched.whenReadable(accept) }
            let accepted: WatchedSocket = WatchedSocket(socket, queue: Queue(name: "SignalKitNetwork.link"))
            taker.subscriber.putNext(TCPLink(accepted, peer: peer, role: .server, framing: framing, options: options))
            queue.justDispatch(accept)
        } catch {
            alarm.set(after: Self.pause, accept)
        }
    }
}
