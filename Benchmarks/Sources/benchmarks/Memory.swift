import Foundation
import SwiftSignalKit

/// The bytes that one live subscription to five maps over a promise holds.
///
/// It must run before the timed workloads, whose freed memory it would reuse unseen.
func bytesPerSubscription(whileLive: () throws -> Void) rethrows -> Int {
    let state: ValuePromise<Int> = ValuePromise(1)
    let sum: Checksum = Checksum()
    let before: Int = residentBytes()
    let handles: [Disposable] = (0..<100_000).map { (offset: Int) -> Disposable in
        let half: Signal<Int, NoError> = state.get() |> map { $0 &+ offset } |> map { $0 &* 3 }
        return (half |> map { $0 ^ offset } |> map { $0 &- 1 } |> map { $0 & 255 }).start(next: { sum.value &+= $0 })
    }
    defer { for handle in handles { handle.dispose() } }
    let bytes: Int = (residentBytes() - before) / handles.count
    try whileLive()
    return bytes
}

/// Floods a slow consumer through a bounded buffer, and prints how much the process grew.
///
/// For the same reason, it runs before anything else.
func reportOverload() {
    let (pipe, queue): (ValuePipe<Int>, Queue) = (ValuePipe(), Queue())
    let (delivered, dropped): (Checksum, Checksum) = (Checksum(), Checksum())
    let bounded: Signal<Int, NoError> =
        pipe.signal() |> buffer(.dropOldest(limit: 1000), on: queue) { _ in dropped.value += 1 }
    let handle: Disposable = bounded.start(next: { _ in
        delivered.value += 1
        usleep(100)
    })
    let before: Int = residentBytes()
    for value in 0..<1_000_000 { pipe.putNext(value) }
    let early: Int = residentBytes()
    for value in 1_000_000..<10_000_000 { pipe.putNext(value) }
    let late: Int = residentBytes()
    handle.dispose()
    queue.sync {}
    print(
        "overload: the process grew \((early - before) / 1024) KiB over a million values, "
            + "and \((late - early) / 1024) KiB over nine million more; "
            + "\(delivered.value) delivered, \(dropped.value) dropped")
}

func residentBytes() -> Int {
    #if canImport(Darwin)
    var statistics: malloc_statistics_t = malloc_statistics_t()
    malloc_zone_statistics(nil, &statistics)
    return statistics.size_in_use
    #else
    let fields: [Substring]? = try? String(contentsOfFile: "/proc/self/statm", encoding: .utf8).split(separator: " ")
    guard let pages = fields?.dropFirst().first.flatMap({ Int($0) }) else { stop("Cannot read the resident size.") }
    return pages * Int(getpagesize())
    #endif
}
