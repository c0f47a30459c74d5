import Foundation
import SwiftSignalKit

/// Runs an established link. All but the section "From any thread" is used only on the link's queue.
///
/// Events only note what happened and call `run`, which never nests. Callbacks can therefore do anything to the link.
final class LinkEngine {
    private enum Phase {
        case open
        /// Writing what was sent before closing.
        case flushing
        /// Waiting for the peer to close. Closing a socket with unread bytes would destroy what is still on its way.
        case lingering
        case ended
    }

    /// How a stream or a link ended: cleanly if there is no error.
    private struct Ending {
        let error: TCPError?
    }

    /// How many reads and writes may run before the queue's other work gets a turn.
    private static let stepsPerTurn: Int = 32

    let queue: Queue
    /// Ends once the descriptor is closed.
    let closed: PublishSubject<Never, TCPError> = PublishSubject()
    let peer: TCPEndpoint
    private let watched: WatchedSocket
    private let options: TCPOptions
    private let outbox: Outbox
    /// `.closed` or `.aborted`, once the app has asked for that.
    private let request: Guarded<TCPError?> = Guarded(nil)
    private let writer: FrameWriter
    private var reader: FrameReader = FrameReader()
    private var framing: any Framing
    private var phase: Phase = .open
    private var receiver: Receiver?
    /// Decoded but not delivered. The socket is not read meanwhile, which is what slows the peer down.
    private var nextFrame: Data?
    /// Set once no more bytes will arrive.
    private var inputEnding: Ending?
    /// Set once no more frames will be delivered.
    private var framesEnding: Ending?
    private var awaitsBytes: Bool = false
    private var awaitsRoom: Bool = false
    /// When the present wait for bytes began.
    private var silentSince: UInt64?
    /// The idle time-out while open, and the close time-out afterwards.
    private let alarm: Alarm
    private var isRunning: Bool = false
    private var hasWork: Bool = false

    init(_ watched: WatchedSocket, peer: TCPEndpoint, role: FramingRole, framing: any Framing, options: TCPOptions) {
        self.watched = watched
        self.peer = peer
        self.framing = framing
        self.options = options
        queue = watched.queue
        outbox = Outbox(limit: options.maxSendBufferSize)
        writer = FrameWriter(outbox: outbox, opening: self.framing.begin(as: role))
        alarm = Alarm(clock: options.clock, queue: queue)
        watched.socket.prepareLink(deadPeerTimeout: options.deadPeerTimeout)
    }

    // MARK: - From any thread

    /// Why sends fail, once they all do.
    var sendRefusal: TCPError? { outbox.refusal }

    /// Has the link look for work soon, but never inside this call.
    func wake() {
        if queue.isCurrent(), isRunning { hasWork = true } else { queue.justDispatch(run) }
    }

    func send(_ item: Outbox.Item) {
        switch outbox.add(item) {
        case .success(let needsWaking): if needsWaking { wake() }
        case .failure(let error): item.sender.putError(error)
        }
    }

    /// Asks for `.closed` or for `.aborted`, which overrules it.
    func stop(_ reason: TCPError) {
        outbox.refuse(reason)
        request.update { if $0 != .aborted { $0 = reason } }
        wake()
    }

    func attach(_ new: Receiver) {
        // Never inline: an operator that moves on from one subscription to the next ends the first one last.
        queue.justDispatch { [self] in
            guard receiver?.isOpen() != true else { return new.finish(.alreadySubscribed) }
            receiver = new
            run()
        }
    }

    func resume(_ busy: Receiver) {
        queue.async { [self] in
            busy.isBusy = false
            wake()
        }
    }

    // MARK: - The loop

    private func run() {
        hasWork = true
        guard !isRunning else { return }
        isRunning = true
        for _ in 0..<Self.stepsPerTurn where replace(&hasWork, with: false) {
            obeyRequest()
            write()
            deliverFrames()
            read()
        }
        isRunning = false
        if hasWork { queue.justDispatch(run) }
    }

    private func obeyRequest() {
        guard let reason = request.update({ $0 }) else { return }
        endFrames(with: reason == .aborted ? reason : nil)
        guard reason == .aborted else { return beginClosing(reason) }
        if phase != .ended { watched.socket.resetOnClose() }
        end(with: reason)
    }

    // MARK: - Writing

    private func write() {
        guard phase == .open || phase == .flushing, !awaitsRoom else { return }
        do {
            switch try writer.write(to: watched.socket, using: &framing) {
            case .more:
                hasWork = true
            case .blocked:
                awaitsRoom = true
                try watched.whenWritable { [self] in
                    awaitsRoom = false
                    run()
                }
            case .done where phase == .flushing:
                watched.socket.finishWriting()
                phase = .lingering
            case .done:
                break
            }
        } catch {
            // A peer's last words often say why it left.
            while framesEnding == nil, (try? reader.fill(watched.socket.read)) ?? 0 > 0 {}
            end(with: error)
        }
    }

    // MARK: - Reading

    private func deliverFrames() {
        while true {
            if receiver?.isOpen() == false { receiver = nil }
            guard receiver?.isBusy != true else { return }
            if let framesEnding { return receiver.take()?.finish(framesEnding.error) ?? () }
            guard request.update({ $0 == nil }) else { return }
            do {
                if nextFrame == nil { nextFrame = try reader.next(using: &framing) }
            } catch {
                fail(.framing(error))
                continue
            }
            guard let frame = nextFrame else { return inputEnding.map(finishInput) ?? () }
            guard let receiver else { return }
            nextFrame = nil
            receiver.deliver(frame, receiver)
        }
    }

    /// Ends the frames, now that all that arrived have been handled.
    private func finishInput(_ ending: Ending) {
        if let error = ending.error ?? reader.truncation.map(TCPError.framing) { return fail(error) }
        endFrames(with: nil)
        // The subscriber hears first, so that it can still answer a peer that has closed only its sending side.
        receiver.take()?.finish(nil)
        beginClosing(.closedByPeer)
    }

    private func read() {
        if phase == .lingering, inputEnding != nil { return end(with: nil) }
        let wantsBytes: Bool = framesEnding != nil || nextFrame == nil && receiver?.isBusy != true
        guard wantsBytes, inputEnding == nil, !awaitsBytes else { return }
        do {
            guard let count = try reader.fill(watched.socket.read) else { return awaitBytes() }
            if framesEnding != nil { reader = FrameReader() }
            if count == 0 { inputEnding = Ending(error: nil) }
            silentSince = nil
            hasWork = true
        } catch {
            end(with: error)
        }
    }

    private func awaitBytes() {
        reader.trim()
        awaitsBytes = true
        watched.whenReadable { [self] in
            awaitsBytes = false
            run()
        }
        guard phase == .open, options.idleTimeout != .infinity else { return }
        silentSince = silentSince ?? options.clock.now
        if !alarm.isSet { alarm.set(after: options.idleTimeout, checkSilence) }
    }

    /// The alarm is not moved at each read, which would be costly, so it may ring early.
    private func checkSilence() {
        guard let silentSince else { return }
        let remaining: Double = options.idleTimeout - options.clock.seconds(since: silentSince)
        if remaining > 0 { return alarm.set(after: remaining, checkSilence) }
        end(with: .idleTimedOut)
    }

    // MARK: - Ending

    private func endFrames(with error: TCPError?) {
        guard framesEnding == nil else { return }
        framesEnding = Ending(error: error)
        (nextFrame, reader) = (nil, FrameReader())
        hasWork = true
    }

    private func fail(_ error: TCPError) {
        endFrames(with: error)
        // Answers to the frames before the bad one go out, if the socket takes them at once.
        write()
        end(with: error)
    }

    private func beginClosing(_ reason: TCPError) {
        guard phase == .open else { return }
        outbox.refuse(reason)
        phase = .flushing
        hasWork = true
        alarm.set(after: options.closeTimeout) { [self] in end(with: phase == .flushing ? .closeTimedOut : nil) }
    }

    /// Closes the socket. Frames that have arrived can still be taken.
    private func end(with error: TCPError?) {
        guard phase != .ended else { return }
        phase = .ended
        inputEnding = inputEnding ?? Ending(error: error)
        alarm.cancel()
        if let error {
            outbox.refuse(error)
            writer.failAll(with: error)
        }
        watched.close { [closed] in
            if let error { closed.putError(error) } else { closed.putCompletion() }
        }
        wake()
    }
}
