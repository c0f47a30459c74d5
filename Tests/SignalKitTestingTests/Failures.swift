import SwiftSignalKit
import Testing

/// Runs `body`, which must fail the test, and returns what it reported and at which lines.
func failures(of body: () -> Void) -> [(text: String, line: Int)] {
    let reports = Atomic<[(text: String, line: Int)]>(value: [])
    withKnownIssue {
        body()
    } matching: { issue in
        reports.modify { $0 + [(issue.comments.map(\.rawValue).joined(), issue.sourceLocation?.line ?? 0)] }
        return true
    }
    return reports.with { $0 }
}
