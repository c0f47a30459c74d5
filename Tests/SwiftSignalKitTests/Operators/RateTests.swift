import SignalKitTesting
import SwiftSignalKit
import Testing

/// The timed edges of the operators that shape a stream's rate. Each row is a source and what must come out.
struct RateTests {
    let clock = VirtualClock()

    private func cold(_ diagram: String) -> Signal<String, String> { clock.cold(diagram, error: "x").signal }

    @Test(arguments: [
        ("-a---b---|", "---a---b-|"), ("-abc-----|", "-----c---|"), ("-a|", "--(a|)"), ("-a#", "--#"),
        ("-a-b--", "-----b"),
    ])
    func debouncing(source: String, expected: String) {
        clock.expect(cold(source) |> debounce(2, queue: clock.queue()), expected)
    }

    @Test(arguments: [
        ("abc----d|", "a--c---d|"), ("ab--c---", "a--b--c-"), ("ab|", "a--(b|)"), ("a|", "a|"), ("ab#", "a-#"),
    ])
    func throttling(source: String, expected: String) {
        clock.expect(cold(source) |> throttle(interval: 3, queue: clock.queue()), expected)
    }

    @Test func throttlingByACondition() {
        let condition = cold("-y--n-y|") |> map { $0 == "y" }
        clock.expect(cold("a-bc-d-e-|") |> throttle(while: condition), "a---cd---(e|)")
    }

    @Test(arguments: [("a(bc)--d|", "--a(bc)--d|"), ("a--b#", "--a-#"), ("|", "--|")])
    func delayingValues(source: String, expected: String) {
        clock.expect(cold(source) |> delayValues(2, queue: clock.queue()), expected)
    }

    @Test(arguments: [("-a-b-c|", "-a-b-c|"), ("-a-b----c", "-a-b--(z|)--"), ("----a", "---(z|)-"), ("-#", "-#")])
    func timeoutBetweenValues(source: String, expected: String) {
        clock.expect(cold(source) |> timeout(between: 3, queue: clock.queue(), alternate: .single("z")), expected)
    }

    @Test(arguments: [("ab|", "ab|"), ("abc-d|", "abc#--")])
    func timeoutInTotal(source: String, expected: String) {
        clock.expect(cold(source) |> timeout(total: 3, queue: clock.queue(), alternate: .fail("late")), expected)
    }

    @Test(arguments: [("-ab-----c-|", "---2-----1|"), ("-a--b|", "---1-(1|)"), ("-a#", "--#")])
    func batchingByTime(source: String, expected: String) {
        clock.expect(cold(source) |> collect(every: 3, queue: clock.queue()) |> map(\.count), expected)
        clock.expect(cold(source) |> window(every: 3, queue: clock.queue()) |> mapToMerged(countValues), expected)
    }

    @Test func takingForATime() {
        clock.expect(cold("ab-c") |> take(for: 2, queue: clock.queue()), "ab|-")
    }

    @Test func timersKeepTheirSchedule() {
        clock.expect(Signal.interval(2, queue: clock.queue()) |> take(3), "--0-1-(2|)")
        clock.expect(Signal.timer(2, queue: clock.queue()) |> map { 1 }, "--(1|)")
        clock.expect(cold("-a--b|") |> measureInterval(queue: clock.queue()) |> map { Int($0.interval) }, "-1--3|")
    }

    @Test func triggers() {
        clock.expect(cold("ab---c--|") |> sample(cold("--xx--x")), "--b---c-|")
        clock.expect(cold("a|") |> sample(cold("---x")), "---(a|)")
        clock.expect(cold("a|") |> sample(cold("---|")), "---|")
        clock.expect(cold("a-b-c|") |> skip(untilSignal: cold("-x|")), "--b-c|")
        clock.expect(cold("a-b-c|") |> take(untilSignal: cold("---x")), "a-b|--")
        clock.expect(cold("a-b-c|") |> withLatestFrom(cold("-x-y|")) |> map { $0.1 }, "--x-y|")
        clock.expect(cold("a-b") |> take(untilReplacement: cold("-x") |> map { _ in cold("--z|") }), "a--z|")
    }

    @Test func joins() {
        let loser = clock.cold("--z", error: "x")
        clock.expect(race(loser.signal, cold("-a-b|")), "-a-b|")
        clock.expectSubscriptions(to: loser, ["^!"])
        clock.expect(race(cold("--a"), cold("-|")), "-|-")
        clock.expect(merge(cold("a-c|"), cold("-b--d|")), "abc-d|")
        clock.expect(zip(cold("ab|"), cold("---x-y-z")) |> map { $0.0 }, "---a-(b|)--")
        clock.expect(cold("abc|") |> mapToMerged(limit: 2) { cold("---(\($0)|)") }, "---ab-(c|)")
        clock.expect(cold("ab-c|") |> mapToFirst { cold("--(\($0)|)") }, "--a--(c|)")
    }

    @Test(arguments: [-1, Double.nan, 0])
    func oddTimesCountAsZero(time: Double) {
        clock.expect(cold("a-|") |> debounce(time, queue: clock.queue()), "a-|")
        clock.expect(cold("ab|") |> throttle(interval: time, queue: clock.queue()), "ab|")
        clock.expect(cold("ab|") |> delayValues(time, queue: clock.queue()), "ab|")
    }

    @Test func endlessTimesNeverPass() {
        clock.expect(cold("ab-|") |> debounce(.infinity, queue: clock.queue()), "---(b|)")
        clock.expect(cold("ab-|") |> throttle(interval: .infinity, queue: clock.queue()), "a----")
        clock.expect(cold("ab-|") |> delayValues(.infinity, queue: clock.queue()), "-----")
        clock.expect(cold("ab-|") |> collect(every: .infinity, queue: clock.queue()) |> map(\.count), "---(2|)")
    }
}

struct RetryTests {
    let clock = VirtualClock()

    @Test(arguments: [(2, 3), (0, 1), (Int.min, 1)])
    func timesCountsRetries(times: Int, attempts: Int) {
        let source = clock.track(Ints.fail("x"))
        #expect(
            Watch(source.signal |> retry(times: times)).text == "error(x)" && source.subscriptions.count == attempts)
    }

    @Test func triggerDecidesWhenAndWhether() {
        let source = clock.cold("a#", error: "x").signal
        let twice =
            source |> retry(when: { _, count in count < 3 ? ints(0) |> delay(1, queue: clock.queue()) : ints() })
        clock.expect(twice, "a-a-a#", error: "x")
        clock.expect(source |> retry(when: { _, _ in Ints.fail("y") }), "a#", error: "y")
    }

    @Test func backoffDoublesUpToItsCap() {
        let source = clock.track(Ints.fail("x"))
        let backoff = RetryBackoff(maxDelay: 5, jitter: 0, maxRetries: 4)
        clock.expect(source.signal |> retry(backoff: backoff, queue: clock.queue()), "------------#")
        #expect(source.subscriptions.map(\.start) == [0, 1, 3, 7, 12])
    }

    @Test func jitterSpreadsWaitsDownwards() {
        let waits = (0..<200).map { _ in RetryBackoff(jitter: 0.25).delay(beforeRetry: 4) }
        #expect(waits.allSatisfy { (6...8).contains($0) } && Set(waits).count > 100)
    }

    @Test(arguments: [-1, 0, Double.nan, .infinity])
    func oddBackoffsGiveAWait(odd: Double) {
        let backoffs = [
            RetryBackoff(initialDelay: odd), RetryBackoff(multiplier: odd), RetryBackoff(maxDelay: odd),
            RetryBackoff(jitter: odd),
        ]
        #expect(backoffs.allSatisfy { $0.delay(beforeRetry: .min) >= 0 && $0.delay(beforeRetry: .max) >= 0 })
    }
}
