import Foundation
import SwiftSignalKit

/// The bytes that one live subscription to five maps over a promise holds.
///
/// It reads the process's peak size, so it must run before any other workload has raised that.
func bytesPerSubscription() -> Int {
    let state: ValuePromise<Int> = ValuePromise(1)
    let sum: Checksum = Checksum()
    let before: Int = peakResidentBytes()
    let handles: [Disposable] = (0..<100_000).map { (offset: Int) -> Disposable in
        let half: Signal<Int, NoError> = state.get() |> map { $0 &+ offset } |> map { $0 &* 3 }
        return (half |> map { $0 ^ offset } |> map { $0 &- 1 } |> map { $0 & 255 }).start(next: { sum.value &+= $0 })
    }
    defer { for handle in handles { handle.dispose() } }
    return (peakResidentBytes() - before) / handles.count
}

func peakResidentBytes() -> Int {
    var usage: rusage = rusage()
    #if canImport(Darwin)
    getrusage(RUSAGE_SELF, &usage)
    return usage.ru_maxrss
    #else
    getrusage(RUSAGE_SELF.rawValue, &usage)
    return usage.ru_maxrss * 1024
    #endif
}
