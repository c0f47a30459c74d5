import CSignalKitPrimitives
import Dispatch

/// A dispatch queue that knows whether the caller is already on it. It is also the clock of everything that waits.
///
/// All times are seconds. A negative or NaN time counts as 0; one of a hundred years or more, or infinity, never ends.
public final class Queue {
    private enum Kind {
        /// A serial queue made here, whose submissions can therefore be batched.
        case owned(Marker, DeliveryBatcher)
        case main(Marker)
        /// A wrapped or global queue, which may be concurrent.
        case foreign
    }

    /// Marks a dispatch queue, so that its blocks can tell where they run.
    private final class Marker: Sendable {
        private let key: DispatchSpecificKey<Marker> = DispatchSpecificKey()

        init(on queue: DispatchQueue) {
            // The queue retains the marker and so the key, whose address is therefore never reused while it lives.
            queue.setSpecific(key: key, value: self)
        }

        var isCurrent: Bool { DispatchQueue.getSpecific(key: key) != nil }
    }

    private static let main: Queue = Queue(.main, kind: .main(Marker(on: .main)))
    private static let concurrentDefault: Queue = Queue(queue: .global(qos: .default))
    private static let concurrentBackground: Queue = Queue(queue: .global(qos: .background))

    private let dispatchQueue: DispatchQueue
    private let kind: Kind

    private init(_ dispatchQueue: DispatchQueue, kind: Kind) {
        self.dispatchQueue = dispatchQueue
        self.kind = kind
    }

    /// Creates a new serial queue.
    public convenience init(name: String? = nil, qos: DispatchQoS = .default) {
        let queue: DispatchQueue = DispatchQueue(label: name ?? "", qos: qos)
        self.init(queue, kind: .owned(Marker(on: queue), DeliveryBatcher()))
    }

    /// Wraps an existing dispatch queue. ``isCurrent()`` is always false for it.
    public convenience init(queue: DispatchQueue) {
        self.init(queue, kind: .foreign)
    }

    /// The main queue.
    public class func mainQueue() -> Queue { main }

    /// The global concurrent queue of default quality of service.
    public class func concurrentDefaultQueue() -> Queue { concurrentDefault }

    /// The global concurrent queue of background quality of service.
    public class func concurrentBackgroundQueue() -> Queue { concurrentBackground }

    /// The underlying dispatch queue.
    ///
    /// Reading it makes `deliverOn` send this queue one block for each event from then on, which is slower.
    public var queue: DispatchQueue {
        batcher?.stop()
        return dispatchQueue
    }

    private var batcher: DeliveryBatcher? {
        if case .owned(_, let batcher) = kind { batcher } else { nil }
    }

    /// Whether the caller is running on this queue. Always false for wrapped and concurrent queues.
    public func isCurrent() -> Bool {
        switch kind {
        case .owned(let marker, _): marker.isCurrent
        case .main(let marker): signalkit_is_main_thread() || marker.isCurrent
        case .foreign: false
        }
    }

    /// Runs `f` on the queue: at once if it is current, later otherwise.
    public func async(_ f: @escaping () -> Void) {
        if isCurrent() { f() } else { justDispatch(f) }
    }

    /// Runs `f` on the queue and waits for it. It cannot deadlock on the current queue, where it runs `f` at once.
    public func sync(_ f: () -> Void) {
        if isCurrent() { f() } else { dispatchQueue.sync(execute: f) }
    }

    /// Runs `f` on the queue after what is already waiting, even if the queue is current.
    public func justDispatch(_ f: @escaping () -> Void) {
        dispatchQueue.async(execute: sendable(f))
        batcher?.closeBatch()
    }

    /// Like ``justDispatch(_:)``, with an enforced quality of service.
    public func justDispatchWithQoS(qos: DispatchQoS, _ f: @escaping () -> Void) {
        dispatchQueue.async(qos: qos, flags: .enforceQoS, execute: sendable(f))
        batcher?.closeBatch()
    }

    /// Runs `f` on the queue after `delay` seconds, and never before this call returns. It cannot be cancelled.
    public func after(_ delay: Double, _ f: @escaping () -> Void) {
        guard let wait = Wait(seconds: delay) else { return }
        dispatchQueue.asyncAfter(deadline: .now() + wait.seconds, execute: sendable(f))
        batcher?.closeBatch()
    }

    @usableFromInline
    func requestDelivery(to recipient: Recipient) {
        if batcher?.add(recipient, on: dispatchQueue) != true { justDispatch { recipient.deliver(1) } }
    }

    /// Runs `work` when `schedule` says, until it is cancelled.
    func start(_ work: ScheduledWork, _ schedule: Schedule) {
        guard let wait = Wait(seconds: schedule.seconds) else { return }
        let timer: DispatchSourceTimer = DispatchSource.makeTimerSource(queue: dispatchQueue)
        switch schedule.kind {
        case .once:
            timer.schedule(deadline: .now() + wait.seconds)
        case .repeating:
            timer.schedule(deadline: .now() + wait.seconds, repeating: wait.period)
        case .wallClock(let tolerance):
            timer.schedule(wallDeadline: .now() + wait.seconds, leeway: wait.leeway(atMost: tolerance))
        }
        timer.setEventHandler(handler: sendable(schedule.repeats ? work.run : work.runOnce))
        work.whenOver { timer.cancel() }
        timer.resume()
    }

    private func sendable(_ f: @escaping () -> Void) -> @Sendable () -> Void {
        let block: UncheckedSendable<() -> Void> = UncheckedSendable(f)
        return { block.value() }
    }
}

// Safe: it is immutable, and the batcher has a lock.
extension Queue: @unchecked Sendable {}
