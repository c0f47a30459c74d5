import SignalKitTesting
import SwiftSignalKit
import Testing
import XCTest

struct HelperTests {
    private final class Node { var next: Node? }

    @Test func leakCheckNamesTheCycleAndTheSubscription() {
        weak var cycle: Node?
        let reports = failures {
            expectNoLeaks { check in
                check.track(Node())
                let node = check.track(Node())
                (node.next, cycle) = (node, node)
                let signal = check.trackSubscriptions(to: Signal<Int, NoError>.never())
                signal.start().dispose()
                signal.start()
            }
        }
        cycle?.next = nil
        #expect(reports.map { $0.text.prefix(14) } == ["This Node is s", "A subscription"])
        #expect(failures { expectNoLeaks { _ in } }.count == 1)
    }

    @Test func blockingValuesReturnsOrThrows() throws {
        #expect(try (Signal<Int, String>.single(1) |> runOn(Queue())).blockingValues(timeout: 120) == [1])
        #expect(throws: SignalFailure(payload: "x")) {
            try Signal<Int, String>.fail("x").blockingValues(timeout: .infinity)
        }
    }

    @Test func blockingValuesGivesUpAndDisposes() {
        let source = VirtualClock().track(Signal<Int, NoError>.single(1) |> then(.never()))
        #expect(#expect(throws: BlockingTimeout.self) { try source.signal.blockingValues(timeout: 0.01) } != nil)
        #expect(source.subscriptions.allSatisfy { $0.end != nil })
        #expect(throws: BlockingTimeout.self) {
            try restart(Signal<Int, NoError>.complete()).blockingValues(timeout: 0.01)
        }
    }
}

/// The kit under XCTest.
final class XCTestTests: XCTestCase {
    func testDiagramsWork() {
        let clock = VirtualClock()
        let source = clock.cold("-a|")
        clock.expect(source.signal, "-a|")
        XCTAssertEqual(source.subscriptions, [SubscriptionSpan(start: 0, end: 2)])
    }
}
