import SignalKitTesting
import SwiftSignalKit
import Testing

struct DiagramTests {
    let clock = VirtualClock(tick: 0.1)

    @Test func coldSourcePlaysForEachSubscriber() {
        let source = clock.cold("-1 -(23)#", values: .digits, error: "x")
        let early = clock.record(source.signal)
        clock.advance(by: 0.1)
        let late = clock.record(source.signal |> take(1))
        clock.runUntilIdle()
        #expect(early.events == [.next(1, at: 0.1), .next(2, at: 0.3), .next(3, at: 0.3), .error("x", at: 0.4)])
        #expect(late.events == [.next(1, at: 0.2), .completed(at: 0.2)])
        #expect(early.error == "x" && !early.isCompleted && late.isCompleted)
        #expect(source.subscriptions == [SubscriptionSpan(start: 0, end: 0.4), SubscriptionSpan(start: 0.1, end: 0.2)])
    }

    @Test func hotSourcePlaysOnceAndRemembersItsEnd() {
        let source = clock.hot("a-b|")
        clock.advance(by: 0.1)
        clock.expect(source.signal, "-b|")
        clock.expect(source.signal, "|")
        clock.expectSubscriptions(to: source, ["-^-!", "---(^!)"])
    }

    @Test func mismatchShowsAlignedDiagramsAtTheCallersLine() {
        let source = clock.cold("-(ab)-d|").signal
        let (reports, line) = (failures { clock.expect(source, "-(ab)c-|") }, #line)
        #expect(reports.map(\.line) == [line])
        #expect(reports[0].text.contains("expected: -(ab)c-|\n  actual: -(ab)-d|\n               ^\n"))
    }

    @Test func everyKindOfDifferenceFails() {
        let word = Signal<String, String>.single("word")
        let cases: [(String, () -> Void)] = [
            ("actual: (?|)", { clock.expect(word, "(w|)") }),
            ("actual: (?|)", { clock.expect(word, "(?|)") }),
            ("actual: (w|)", { clock.expect(word, "w", values: ["w": "word"]) }),
            ("actual: ?", { clock.expect(Signal<Int, String>.fail("x"), "#", error: "y") }),
            ("between two ticks", { clock.expect(word |> delay(0.05, queue: clock.queue()) |> ignoreValues, "|-") }),
            ("Subscription 1 of 0", { clock.expectSubscriptions(to: clock.cold("a"), ["^"]) }),
            ("never closed", { _ = clock.cold("(a") }),
            ("misplaced \")\" at position 2", { clock.expect(word, "a)") }),
            ("after its end at position 3", { _ = clock.hot("a|b") }),
            ("`error:` does not define", { _ = clock.cold("#") }),
            ("`values:` does not define", { _ = clock.cold("a", values: .digits) }),
        ]
        for (expected, body) in cases {
            let texts = failures(of: body).map(\.text)
            #expect(texts.count == 1 && texts[0].contains(expected), "\(texts)")
        }
    }
}
