import Foundation
import SwiftSignalKit

/// Prints how the cost of whatever holds a backlog grows with ten times the size: linear is about 10, quadratic 100.
func reportScaling() {
    typealias Ints = Signal<Int, NoError>
    let tasks: KeyValuePairs<String, Workload.Body> = [
        "replay": { count, sum in
            (Ints.sequence(0..<count) |> replay).start(next: { sum.value &+= $0 })
        },
        "zip": { count, sum in
            zip(Ints.sequence(0..<count), Ints.sequence(0..<count)).start(next: { sum.value &+= $0 &+ $1 })
        },
        "mapToQueue": { count, sum in
            let first: PublishSubject<Int, NoError> = PublishSubject()
            (Ints.sequence(0..<count) |> mapToQueue { $0 == 0 ? first.signal() : .single($0) }).start(next: {
                sum.value &+= $0
            })
            first.putCompletion()
        },
        "Bag": { count, _ in
            let bag: Bag<Int> = Bag()
            for key in (0..<count).map(bag.add) { bag.remove(key * 7919 % count) }
        },
    ]
    print()
    printRow("ns", ["of 20,000", "of 200,000", "total grows"], "per element")
    for (name, body) in tasks {
        let costs: [Double] = [20_000, 200_000].compactMap {
            try? Workload(name: name, unit: "", units: $0, signals: body).measure([body])[0]
        }
        guard costs.count == 2 else { stop("\(ChecksumMismatch(workload: name))") }
        printRow(name, (costs + [10 * costs[1] / costs[0]]).map { String(format: "%.1f", $0) }, "")
    }
}
