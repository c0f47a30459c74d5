import CSignalKitPrimitives
import Dispatch

/// Notices threads that keep colliding at a gate.
///
/// They then spend most of their time taking cache lines from each other. A mutex avoids that by putting the loser to
/// sleep. A gate must not block, so the loser leaves its job as usual and then stays away for a moment.
@usableFromInline
struct Contention {
    typealias ThreadID = UnsafeMutablePointer<signalkit_thread_state>

    /// In nanoseconds: about what sleeping on a mutex and being woken takes.
    private static let pause: UInt64 = 10_000

    /// When a job was last run for another thread, on a clock of about a microsecond that wraps. 0 for never.
    @usableFromInline var lastCollision: UInt32 = 0

    @inlinable
    init() {}

    private static var now: UInt32 { UInt32(truncatingIfNeeded: DispatchTime.now().uptimeNanoseconds >> 10) }

    /// A callback that sends to its own gate collides with nobody.
    mutating func noteJob(from sender: ThreadID?) {
        lastCollision = sender == signalkit_current_thread() ? 0 : Contention.now
    }

    /// A lone collision is not worth a pause, so this must be the second within a few pauses.
    func pauseIfSustained() {
        if lastCollision != 0, Contention.now &- lastCollision < 3 * Contention.pause >> 10 {
            spin(nanoseconds: Contention.pause)
        }
    }
}

/// Waits without giving up the processor, for times that are too short to sleep.
func spin(nanoseconds: UInt64) {
    let end: UInt64 = DispatchTime.now().uptimeNanoseconds + nanoseconds
    while DispatchTime.now().uptimeNanoseconds < end {}
}
