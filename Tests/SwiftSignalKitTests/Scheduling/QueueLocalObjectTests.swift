import Dispatch
import SignalKitTesting
import SwiftSignalKit
import Testing

struct QueueLocalObjectTests {
    let clock = VirtualClock()
    let log = Log()

    @Test func objectIsCreatedUsedAndReleasedOnItsQueue() {
        let queue = clock.queue()
        let note = { (step: String) in log.add(queue.isCurrent() ? step : "off-queue \(step)") }
        var local: QueueLocalObject<OnDeinit>? = QueueLocalObject(queue: queue) {
            note("made")
            return OnDeinit { note("freed") }
        }
        local?.with { _ in note("with") }
        local?.syncWith { _ in note("sync") }
        queue.sync { #expect(local?.unsafeGet() != nil) }
        local = nil
        #expect(log.text == "made with sync")
        clock.runUntilIdle()
        #expect(log.text == "made with sync freed")
    }

    @Test func callThatOvertakesTheCreationStillGetsTheObject() {
        let queue = clock.queue()
        var local: QueueLocalObject<Log>?
        queue.async { local?.with { $0.add("with") } }
        local = QueueLocalObject(queue: queue) {
            log.add("made")
            return log
        }
        clock.runUntilIdle()
        #expect(log.text == "made with")
    }

    @Test func concurrentQueueCreatesOneObject() {
        let made = Shared(0)
        let local = QueueLocalObject(queue: Queue(queue: DispatchQueue(label: "", attributes: .concurrent))) {
            Shared(made.bump())
        }
        concurrently(4) { _ in local.syncWith { _ = $0.bump() } }
        #expect(made.value == 1 && local.syncWith { $0.value } == 5)
    }

    @Test func signalIsSilentOnceTheWrapperIsGone() {
        var local: QueueLocalObject<Log>? = QueueLocalObject(queue: clock.queue()) { log }
        let signal: SafeInts = local!.signalWith { _, subscriber in
            subscriber.putNext(1)
            return EmptyDisposable
        }
        clock.expect(signal, "1-")
        local = nil
        clock.expect(signal, "--")
    }
}
