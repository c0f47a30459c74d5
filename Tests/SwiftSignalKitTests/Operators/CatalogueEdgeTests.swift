import SignalKitTesting
import SwiftSignalKit
import Testing

struct CatalogueEdgeTests {
    let log = Log()

    @Test func noInputs() {
        #expect(
            [merge([Ints]()), concat([Ints]()), race([Ints]()), ints(1) |> repeated(times: 0)].allSatisfy {
                Watch($0).text == "done"
            })
        #expect(Watch(zip([Ints]())).text == "done" && Watch(ints() |> collect).text == "[] done")
        #expect(Watch(ints() |> minValue).text == "done" && Watch(ints() |> allSatisfy { $0 > 0 }).text == "true done")
    }

    @Test func typesAreInferredWithoutContext() {
        #expect(Watch(Signal.sequence(1...3) |> scan(0, +) |> reduce(0, +)).text == "10 done")
        #expect(Watch(Signal.result(Result<Int, Boom>.failure(.boom))).text == "error(boom)")
        #expect(Watch(Signal.result(Result<Int, Boom>.success(1))).text == "1 done")
        func parse(_ value: Int) throws -> Int { if value == 2 { throw Boom.boom } else { value } }
        #expect(Watch(Signal.sequence(1...3) |> tryMap { try parse($0) }).text == "1 error(boom)")
        #expect(Watch(ints(1, 2) |> take { SignalTakeAction(passthrough: true, complete: $0 == 1) }).text == "1 done")
    }

    @Test func nilIsAValue() {
        let nils = Signal<Int?, String>.sequence([nil, nil])
        let queue = VirtualClock().queue()
        let signals = [
            nils |> debounce(1, queue: queue), nils |> throttle(while: .single(true)), nils |> takeLast(1),
            nils |> distinct,
            nils |> take(1) |> exactlyOne, nils |> minValue(by: { _, _ in false }),
            nils |> withPrevious |> map(\.previous),
            nils |> reduce(nil) { $1 }, nils |> take(1) |> withLatestFrom(nils) |> map { $0.1 },
        ]
        #expect(signals.map { Watch($0).text } == signals.map { _ in "nil done" })
    }

    @Test func resourceIsDisposedAfterItsSignal() {
        _ = Watch(using({ ActionDisposable { log.add("resource") } }) { _ in log.trace("a", ints(1)) })
        _ = Watch(using({ log.trace("b", Ints.never()).start() }) { _ in ints(1) })
        #expect(log.text == "+a -a resource +b -b")
    }

    @Test func groupsKeepValuesForALateSubscriberAndEndWithTheSource() {
        let feed = Feed<String>()
        var groups: [Ints] = []
        (feed.signal |> groupBy { $0 % 2 }).start(next: { groups.append($0.signal) })
        feed.send(1, 2, 3)
        let (first, second) = (Watch(groups[0]), Watch(groups[0]))
        feed.send(5)
        feed.fail("x")
        #expect([first.text, second.text, Watch(groups[1]).text] == ["1 3 5 error(x)", "5 error(x)", "2 error(x)"])
    }

    @Test func groupsKeepTheSourceRunningAfterTheResultHasEnded() {
        let source = log.trace("source", Ints.sequence(1...))
        #expect(Watch(source |> window(count: 3) |> take(2) |> mapToQueue(collect)).text == "[1,2,3] [4,5,6] done")
        #expect(
            Watch(source |> groupBy { $0 % 2 } |> take(1) |> mapToMerged { $0.signal |> take(3) }).text == "1 3 5 done")
        #expect(log.text == "+source -source +source -source")
    }

    @Test func callbacksOfGroupsAndPipesGoWithTheirSource() {
        let shapes: [(SafeInts) -> SafeInts] = [
            { $0 |> window(count: 3) |> queue }, { $0 |> groupBy { $0 } |> mapToMerged(\.signal) },
            { Multicast().get(key: "", signal: $0) }, { _ in SignalRegistry<Int, NoError>().pipe(key: "") },
        ]
        for shape in shapes {
            expectNoLeaks { check in
                let (pipe, captured) = (ValuePipe<Int>(), check.track(OnDeinit {}))
                shape(pipe.signal()).start(next: { _ in captured.touch() })
                pipe.putNext(1)
            }
        }
    }

    @Test func totalTimeoutStopsASourceThatNeverReturnsFromStart() {
        let endless = Ints.sequence(1...) |> timeout(total: 0.01, queue: Queue(), alternate: .fail("late"))
        #expect(Watch(endless |> ignoreValues).finalText() == "error(late)")
    }

    @Test func blockingStartReturnsWithTheFirstEvent() {
        let slow = ints(1) |> then(.never()) |> delay(0.01, queue: Queue())
        #expect(Watch(slow |> blockUntilFirstEvent(timeout: .infinity)).text == "1")
    }

    @Test func signalQueueRunsOneAtATimeAndKeepsErrorsApart() {
        let (queue, feed) = (SignalQueue(), Feed<String>())
        let watches = [
            log.trace("a", feed.signal), log.trace("b", ints(2)), log.trace("c", .never()), log.trace("d", ints(4)),
        ]
        .map { Watch(queue.enqueue($0)) }
        watches[1].handle.dispose()
        feed.fail("x")
        #expect(log.text == "+a -a +c")
        watches[2].handle.dispose()
        #expect(watches.map(\.text) == ["error(x)", "", "", "4 done"])
    }

    @Test func actionRunsOnceAtATime() {
        let feed = Feed<String>()
        let action = SignalAction { (offset: Int) in feed.signal |> map { $0 + offset } }
        let (running, outputs, errors) = (Watch(action.isRunning), Watch(action.outputs), Watch(action.errors))
        let first = Watch(action.apply(10) |> `catch` { _ in action.apply(20) })
        #expect(Watch(action.apply(0)).text == "error(busy)")
        feed.send(1)
        feed.fail("x")
        feed.send(2)
        first.handle.dispose()
        #expect([first.text, outputs.text, errors.text] == ["11 22", "11 22", "x"])
        #expect(running.text == "false true false true false")
    }
}
