/// What ``Signal/values(buffering:file:line:)`` keeps while the loop is busy.
public enum SignalBuffering: Sendable, Equatable {
    /// Every value, without limit.
    case unbounded
    /// The newest values, up to this many. With 0 or less, a value arrives only if the loop is waiting for it.
    case newest(Int)
    /// The oldest values, up to this many. With 0 or less, a value arrives only if the loop is waiting for it.
    case oldest(Int)
}

/// The buffer between a subscription and one asynchronous loop.
///
/// Safe to share: the lock guards every variable.
@available(macOS 10.15, iOS 13.0, tvOS 13.0, watchOS 6.0, *)
@usableFromInline
final class ValueChannel<T: Sendable, Failure: Error>: Synchronized, @unchecked Sendable {
    @usableFromInline let buffering: SignalBuffering
    @usableFromInline let subscription: MetaDisposable = MetaDisposable()

    @usableFromInline @exclusivity(unchecked) var buffer: Fifo<T> = Fifo()
    @usableFromInline @exclusivity(unchecked) var hasEnded: Bool = false
    @usableFromInline @exclusivity(unchecked) var failure: Failure?
    /// Set only while the buffer is empty. Safe, because whoever takes it out under the lock resumes it, once.
    @usableFromInline @exclusivity(unchecked) var waiter: UnsafeContinuation<T?, Never>?
    @usableFromInline @exclusivity(unchecked) var stage: StageID = .uninspected

    @inlinable
    init(buffering: SignalBuffering) {
        self.buffering = buffering
        super.init()
    }

    @inlinable
    func send(_ value: T) {
        lock()
        if let waiter = waiter.take() {
            unlock()
            return waiter.resume(returning: value)
        }
        var dropped: T?
        let waiting: Int = buffer.count
        switch buffering {
        case _ where hasEnded:
            break
        case .unbounded:
            buffer.append(value)
        case .newest(let limit):
            buffer.append(value)
            if buffer.count > limit { dropped = buffer.popFirst() }
        case .oldest(let limit):
            if buffer.count < limit { buffer.append(value) }
        }
        stage.note(.backlog(buffer.count - waiting))
        unlock()
        releaseHere(dropped)
    }

    /// The caller holds the lock.
    @inlinable @inline(__always)
    func popBuffered() -> T? {
        stage.note(.backlog(buffer.isEmpty ? 0 : -1))
        return buffer.popFirst()
    }

    @usableFromInline
    func end(with error: Failure?) {
        let waiter: UnsafeContinuation<T?, Never>? = withLock {
            if !hasEnded { (hasEnded, failure) = (true, error) }
            return self.waiter.take()
        }
        waiter?.resume(returning: nil)
    }

    @usableFromInline
    func cancel() {
        subscription.dispose()
        end(with: nil)
        releaseHere(withLock { (replace(&buffer, with: Fifo()), failure.take()) })
    }

    @inlinable
    func next(isolation: isolated (any Actor)?) async throws(Failure) -> T? {
        if Task.isCancelled { cancel() }
        if let value = withLock({ popBuffered() }) { return value }
        if let value = await waitForValue(isolation: isolation) { return value }
        if Task.isCancelled { cancel() }
        if let failure = withLock({ failure.take() }) { throw failure }
        return nil
    }

    @inlinable
    func waitForValue(isolation: isolated (any Actor)?) async -> T? {
        await withTaskCancellationHandler {
            await withUnsafeContinuation { (continuation: UnsafeContinuation<T?, Never>) in
                lock()
                precondition(waiter == nil, "Two tasks are waiting on one iterator of a signal's values")
                let value: T? = popBuffered()
                let mustWait: Bool = value == nil && !hasEnded
                if mustWait { waiter = continuation }
                unlock()
                if !mustWait { continuation.resume(returning: value) }
            }
        } onCancel: {
            interruptWait()
        }
    }

    /// Runs under the task's own lock, which a sender needs to resume it. If a sender has the waiter, the cleanup is
    /// left to the loop's next step: a cleanup that waits for that sender would deadlock here.
    @usableFromInline
    func interruptWait() {
        let waiter: UnsafeContinuation<T?, Never>? = withLock {
            hasEnded = true
            return self.waiter.take()
        }
        guard let waiter else { return }
        cancel()
        waiter.resume(returning: nil)
    }
}

/// An iterator's hold on its channel. Only the iterator has one, so leaving the loop frees it and disposes.
@available(macOS 10.15, iOS 13.0, tvOS 13.0, watchOS 6.0, *)
@usableFromInline
final class ChannelReader<T: Sendable, Failure: Error> {
    @usableFromInline let channel: ValueChannel<T, Failure>

    @inlinable
    init(_ signal: Signal<T, Failure>, buffering: SignalBuffering, origin: Origin) {
        let channel: ValueChannel<T, Failure> = ValueChannel(buffering: buffering)
        self.channel = channel
        if Task.isCancelled { return }
        let noted: Signal<T, Failure> = signal.lift { sink in
            channel.withLock { channel.stage = sink.stage }
            return sink
        }
        noted.unnamed.start(
            holdingHandleIn: channel.subscription, origin: origin, next: { channel.send($0) },
            ended: { channel.end(with: $0) })
    }

    deinit {
        channel.subscription.dispose()
    }

    @inlinable
    func next(isolation: isolated (any Actor)?) async throws(Failure) -> T? {
        defer { _fixLifetime(self) }
        return try await channel.next(isolation: isolation)
    }
}
