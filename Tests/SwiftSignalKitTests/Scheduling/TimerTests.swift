import SignalKitTesting
import SwiftSignalKit
import Testing

struct TimerTests {
    let clock = VirtualClock()
    let times = Shared<[Double]>([])

    private func timer(_ timeout: Double, repeats: Bool, then: @escaping (Timer) -> Void = { _ in }) -> Timer {
        let fire = { (timer: Timer) in
            times.update { $0.append(clock.now) }
            then(timer)
        }
        return Timer(timeout: timeout, repeat: repeats, completion: fire, queue: clock.queue())
    }

    @Test func idleUntilStartedAndResetByEachStart() {
        let timer = timer(2, repeats: false)
        clock.advance(by: 5)
        timer.start()
        clock.advance(by: 1)
        timer.start()
        clock.runUntilIdle()
        timer.start()
        timer.invalidate()
        clock.advance(by: 2)
        timer.start()
        withExtendedLifetime(timer) { clock.runUntilIdle() }
        #expect(times.value == [8, 12])
    }

    @Test func repeatsUntilInvalidatedFromItsClosure() {
        let timer = timer(0.1, repeats: true) { if times.value.count == 3 { $0.invalidate() } }
        timer.start()
        withExtendedLifetime(timer) { clock.runUntilIdle() }
        #expect(times.value == [0.1, 0.2, 0.3])
    }

    @Test func oneShotCanBeStartedFromItsClosure() {
        let timer = timer(1, repeats: false) { if times.value.count < 3 { $0.start() } }
        timer.start()
        withExtendedLifetime(timer) { clock.runUntilIdle() }
        #expect(times.value == [1, 2, 3])
    }

    @Test func fireAndInvalidateFiresOnceAtOnce() {
        let timer = timer(1, repeats: true)
        timer.start()
        timer.fireAndInvalidate()
        withExtendedLifetime(timer) { clock.runUntilIdle() }
        #expect(times.value == [0])
    }

    @Test func dispatchWaitsOnlyIfAsked() {
        let (queue, log) = (clock.queue(), Log())
        queue.dispatch(synchronous: true) { log.add("sync") }
        queue.dispatch(synchronous: false) { log.add("async") }
        #expect(log.text == "sync")
        clock.runUntilIdle()
        #expect(log.text == "sync async")
    }

    @Test func freeingCancels() {
        timer(1, repeats: true).start()
        clock.runUntilIdle()
        #expect(times.value == [])
    }
}
