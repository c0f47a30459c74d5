import Foundation
import SwiftSignalKit
import Testing

/// Loops and scale.
struct LoopTests {
    /// take(0) passes nothing and ends when its source does.
    @Test func takeZeroEndsWithItsSource() {
        let feed = Feed<String>()
        let watch = Watch(feed.signal |> take(0))
        feed.send(1)
        #expect(watch.text == "")
        feed.finish()
        #expect(watch.text == "done")
    }

    /// restart keeps an asynchronous round alive after a round that finished synchronously.
    @Test func restartSurvivesSynchronousRound() {
        let feed = Feed<String>()
        let rounds = Shared(0)
        let watch = Watch(restart(deferred { rounds.bump() == 1 ? Ints.single(1) : feed.signal }))
        feed.send(2)
        #expect(watch.text == "1 2")
    }

    /// restart runs any number of synchronous rounds without exhausting the stack.
    @Test func restartIsStackSafe() {
        onSmallStack {
            var rounds = 0
            let round = deferred { () -> Ints in
                rounds += 1
                return rounds < 100_000 ? .complete() : .fail("end")
            }
            #expect(Watch(restart(round)).text == "error(end)")
            #expect(rounds == 100_000)
        }
    }

    /// take stops an endless synchronous loop that is built from the library's own operators.
    @Test func takeStopsEndlessRestart() {
        #expect(Watch(restart(Ints.single(1)) |> map { $0 + 1 } |> take(3)).text == "2 2 2 done")
    }

    /// A chain of 50,000 `then` steps can be run and released without exhausting the stack.
    @Test func longThenChainIsStackSafe() {
        onSmallStack {
            var steps = 0
            func run() -> String {
                var chain = Ints.complete()
                for _ in 0..<50_000 {
                    chain = chain
                        |> then(
                            deferred {
                                steps += 1
                                return .complete()
                            })
                }
                return Watch(chain |> then(.single(1))).text
            }
            #expect(run() == "1 done")
            #expect(steps == 50_000)
        }
    }

    /// A signal may recurse through mapToSignal 50,000 times, synchronously, without exhausting the stack.
    @Test func recursiveMapToSignalIsStackSafe() {
        onSmallStack {
            func count(from value: Int) -> Ints {
                Ints.single(value) |> mapToSignal { $0 == 50_000 ? .single($0) : count(from: $0 + 1) }
            }
            #expect(Watch(count(from: 0)).text == "50000 done")
        }
    }
}
