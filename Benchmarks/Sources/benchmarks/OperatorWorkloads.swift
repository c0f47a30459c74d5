import SwiftSignalKit

/// The cost of a value in single operators, each fed from two subjects in turn or from one.
extension Workload {
    private typealias Ints = Signal<Int, NoError>

    static var merging: Workload {
        fed("merge", unit: "a value from one of two inputs", inputs: 2) { merge($0[0], $0[1]) }
    }

    static var zipping: Workload {
        fed("zip", unit: "a value from one of two inputs", inputs: 2) { zip($0[0], $0[1]) |> map { $0 &+ $1 } }
    }

    static var scanning: Workload {
        fed("scan", unit: "a value") { $0[0] |> scan(0) { $0 &+ $1 } }
    }

    static var sharing: Workload {
        fed("share", unit: "a value to two subscribers, replaying one", subscribers: 2) { $0[0] |> share(replay: 1) }
    }

    static var debouncing: Workload {
        fed("debounce", unit: "a value that replaces the held one") { $0[0] |> debounce(10, queue: Queue()) }
    }

    private static func fed(
        _ name: String, unit: String, inputs: Int = 1, subscribers: Int = 1, _ build: @escaping ([Ints]) -> Ints
    ) -> Workload {
        Workload(name: name, unit: unit, units: 100_000) { count, sum in
            let subjects: [PublishSubject<Int, NoError>] = (0..<inputs).map { _ in PublishSubject() }
            let signal: Ints = build(subjects.map { $0.signal() })
            for _ in 0..<subscribers { signal.start(next: { sum.value &+= $0 }) }
            for value in 0..<count { subjects[value % inputs].putNext(value) }
            for subject in subjects { subject.putCompletion() }
        }
    }
}
