import Foundation
import SignalKitInspector
import SignalKitTesting
import SwiftSignalKit
import XCTest

final class WarningTests: InspectorTestCase {
    private let pipe = ValuePipe<Int>()
    private let clock = VirtualClock()

    /// A request that answers after a second.
    private func request() -> Signal<Int, NoError> {
        Signal { [queue = clock.queue()] subscriber in
            queue.after(1) {
                subscriber.putNext(1)
                subscriber.putCompletion()
            }
            return EmptyDisposable
        }
    }

    func testStageThatSwallowsAValue() throws {
        (pipe.signal() |> map { $0 } |> filter { $0 == 3 } |> map { $0 }).start()
        pipe.putNext(1)
        pipe.putNext(2)
        XCTAssertEqual(
            Inspector.snapshot().subscriptions[0].stages.map(\.note), [nil, nil, "2 values in, none out", nil, nil])
        pipe.putNext(3)
        XCTAssertNil(try stage("filter").note)
        pipe.putNext(4)
        XCTAssertEqual(try stage("filter").note, "1 value in since it last sent one")
    }

    func testInputThatCombineLatestWaitsFor() throws {
        let late = Promise<Int>()
        let inputs = [pipe.signal(), late.get() |> map { $0 }, .single(1), pipe.signal(), pipe.signal()]
        enable { $0.waitingTime = 0 }
        combineLatest(queue: clock.queue(), inputs[0], inputs[1], inputs[2], inputs[3], inputs[4]).start()
        XCTAssertEqual(try stage("combineLatest").note, "waiting for inputs 1, 2, 4, 5")
        pipe.putNext(1)
        clock.runUntilIdle()
        XCTAssertEqual(try stage("combineLatest").awaitedInputs, [1])
        XCTAssertEqual(warnings(.waitingForInput).map { $0.message.hasSuffix("input 2 (Promise.get |> map).") }, [true])
        late.set(.single(2))
        clock.runUntilIdle()
        XCTAssertNil(try stage("combineLatest").note)
        XCTAssertEqual(Inspector.snapshot().warnings, [])
    }

    func testOnlyAnInputThatCannotSendWarnsAtOnce() throws {
        enable { $0.waitingTime = 1000 }
        combineLatest(pipe.signal(), .single(1)).start()
        XCTAssertEqual(warnings(.waitingForInput), [])
        combineLatest(pipe.signal(), Signal<Int, NoError>.complete()).start()
        XCTAssertEqual(warnings(.waitingForInput).map(\.site), [site(-1)])
        XCTAssertEqual(try stage("combineLatest").note, "waiting for input 2, which completed without a value")
    }

    func testInputThatZipWaitsFor() throws {
        zip(pipe.signal(), Signal.sequence([1]) |> then(.never()), pipe.signal()).start()
        for value in 1...3 { pipe.putNext(value) }
        XCTAssertEqual(try stage("zip").note, "waiting for input 2")
        XCTAssertEqual(try stage("zip").backlog, 4)
    }

    func testUnhandledError() {
        let failing = Signal<Int, any Error>.fail(CocoaError(.fileNoSuchFile))
        for _ in 0..<3 { failing.start(next: { _ in }) }
        let expected = site(-1)
        failing.start(error: { _ in })
        (failing |> share()).start(error: { _ in })
        (failing |> replay |> replaceError(with: 0)).start()
        let warnings = Inspector.snapshot().warnings
        XCTAssertEqual(warnings.map(\.site), [expected])
        XCTAssertEqual(warnings.map(\.count), [3])
        XCTAssertTrue(warnings[0].message.contains("CocoaError"), warnings[0].message)
    }

    func testUnhandledErrorOnMainIsKeptWithItsSubscription() {
        enable { $0.endedSubscriptions = 0 }
        Signal<Int, String>.fail("x").startOnMain()
        let snapshot = Inspector.snapshot()
        XCTAssertEqual(snapshot.warnings.map(\.kind), [.unhandledError])
        XCTAssertEqual(snapshot.warnings.map(\.subscriptionID), snapshot.endedSubscriptions.map(\.id))
    }

    func testSlowCallbackOnTheMainQueueOnly() {
        Inspector.enable()
        (pipe.signal() |> filter { _ in work(for: 0.02) }).start()
        let expected = site(-1)
        let done = expectation(description: "sent")
        Thread.detachNewThread { [pipe] in
            pipe.putNext(1)
            done.fulfill()
        }
        wait(for: [done], timeout: 60)
        XCTAssertEqual(warnings(.slowCallback), [])
        pipe.putNext(1)
        let slow = warnings(.slowCallback).filter { $0.message.hasPrefix("A callback of filter held") }
        XCTAssertEqual(slow.map(\.site), [expected])
    }

    func testManyQuickCallbacksThatAreSlowTogether() {
        enable { $0.slowCallbackTime = 0.2 }
        Signal.sequence(0..<50).start(next: { _ in work(for: 0.005) })
        XCTAssertEqual(warnings(.slowCallback).map(\.site), [site(-1)])
    }

    func testBacklogOfEachKindOfStage() throws {
        let queue = clock.queue()
        let steps: [(String, (Signal<Int, NoError>) -> Signal<Int, NoError>, Int)] = [
            ("deliverOn", deliverOn(queue), 150),
            ("buffer", buffer(.dropOldest(limit: 120), on: queue), 120),
            ("delayValues", delayValues(1, queue: queue), 150),
            ("mapToQueue", mapToQueue { .single($0) |> delay(1, queue: queue) }, 149),
        ]
        for (name, step, waiting) in steps {
            let handle = (pipe.signal() |> step).start()
            for value in 0..<150 { pipe.putNext(value) }
            XCTAssertEqual(try stage(name).backlog, waiting, name)
            XCTAssertEqual(
                warnings(.growingBacklog).map { $0.message.hasPrefix("\(name) has \(waiting) values") }, [true])
            clock.runUntilIdle()
            XCTAssertEqual(try stage(name).backlog, 0, name)
            XCTAssertEqual(warnings(.growingBacklog), [])
            handle.dispose()
        }
    }

    func testShrinkingBacklogIsNoProblem() throws {
        (pipe.signal() |> mapToQueue { [queue = clock.queue()] in .single($0) |> delay(1, queue: queue) }).start()
        for value in 0...200 { pipe.putNext(value) }
        clock.advance(by: 50)
        XCTAssertEqual(try stage("mapToQueue").backlog, 150)
        XCTAssertEqual(warnings(.growingBacklog), [])
    }

    func testBacklogOfALoop() async throws {
        var iterator = pipe.signal().values.makeAsyncIterator()
        for value in 0..<3 { pipe.putNext(value) }
        _ = await iterator.next()
        XCTAssertEqual(try stage("for await").backlog, 2)
        withExtendedLifetime(iterator) {}
    }

    func testBacklogBehindABusyCallback() throws {
        var subscriber: Subscriber<Int, NoError>?
        let produced = Signal<Int, NoError> {
            subscriber = $0
            return EmptyDisposable
        }
        for (signal, name) in [(pipe.signal(), "ValuePipe.signal"), (produced, "Signal")] {
            let send = { [pipe] (value: Int) in subscriber?.putNext(value) ?? pipe.putNext(value) }
            var backlogs: [Int?] = []
            signal.start(next: { value in
                if value == 0 { [1, 2].forEach(send) }
                backlogs.append(try? self.stage(name).backlog)
            })
            send(0)
            XCTAssertEqual(backlogs, [2, 1, 0], name)
        }
    }

    func testColdSignalStartedTwice() {
        let cold = request()
        (cold |> map { $0 }).start()
        cold.start()
        let sites = "\(site(-2)), \(site(-1))"
        XCTAssertEqual(
            warnings(.duplicateStart).map { $0.message.contains("2 times at once, started from \(sites).") }, [true])
        clock.runUntilIdle()
        XCTAssertEqual(warnings(.duplicateStart).count, 1, "It is remembered after the requests have ended")
    }

    func testRequestsBuiltInsideOneFlatteningSignal() {
        let results = pipe.signal() |> mapToSignal { _ in self.request() }
        for _ in 0..<3 { results.start() }
        XCTAssertEqual(warnings(.duplicateStart), [])
        pipe.putNext(1)
        XCTAssertEqual(warnings(.duplicateStart).map { $0.message.hasPrefix("One mapToSignal") }, [true])
    }

    func testWhatIsNotADuplicate() {
        let (cold, shared, slot) = (request(), request() |> share(), MetaDisposable())
        (pipe.signal() |> mapToSignal { _ in cold }).start()
        let another = request()
        for _ in 0..<3 {
            shared.start()
            request().start()
            slot.set(another.start())
            pipe.putNext(1)
        }
        XCTAssertEqual(warnings(.duplicateStart), [])
        clock.runUntilIdle()
        XCTAssertEqual(warnings(.duplicateStart), [])
    }
}
