import SwiftSignalKit

/// One occurrence of a problem.
struct Finding {
    let kind: Inspector.Warning.Kind
    let subscription: SubscriptionRecord
    let stage: StageFacts
    /// Of the occurrences at one place, the warning describes the most severe.
    let severity: Double
    /// False if it is another look at an occurrence that has been counted.
    var isNew: Bool = true
    /// Lazy, since most occurrences only add to a count.
    let message: () -> String
}

extension Finding {
    private init(
        _ kind: Inspector.Warning.Kind, at probe: Probe, severity: Double, message: @escaping (StageFacts) -> String
    ) {
        let stage: StageFacts = probe.subscription.lock.withLock { probe.record.facts }
        self.init(kind: kind, subscription: probe.subscription, stage: stage, severity: severity) { message(stage) }
    }

    static func unhandledError(at root: Probe, type: Any.Type) -> Finding {
        Finding(.unhandledError, at: root, severity: 0) { _ in
            "It failed with an error of type \(type), and has no error callback."
        }
    }

    static func slowCallback(at probe: Probe, own: Int64, total: Int64) -> Finding {
        Finding(.slowCallback, at: probe, severity: Double(total)) { [isRoot = probe.parent == nil] stage in
            let culprit: String = isRoot ? "The subscriber's callback" : "A callback of \(stage.name)"
            if own == total { return "\(culprit) held the main queue for \(duration(nanoseconds: total))." }
            return "Callbacks held the main queue for \(duration(nanoseconds: total)) in a row. "
                + "\(culprit) was the longest, at \(duration(nanoseconds: own))."
        }
    }

    /// `sample` has some of the `count` runs.
    static func duplicateStart(at first: Probe, sample: [Probe], count: Int) -> Finding {
        Finding(.duplicateStart, at: first, severity: Double(count)) { stage in
            let sites: String = Set(sample.map(\.subscription.site)).sorted().joined(separator: ", ")
            let what: String = stage.name == "Signal" ? "\(stage.type)" : "\(stage.name), a \(stage.type),"
            return "One \(what) was running \(count) times at once, started from \(sites). "
                + "Each run repeats the work; share() would do it once."
        }
    }
}

/// Findings merged by kind, line and operator, so that the size of the program bounds their number.
struct WarningLog {
    private struct Place: Hashable {
        let kind: Inspector.Warning.Kind
        let site: String
        let stage: String
    }

    private struct Entry {
        let subscription: SubscriptionRecord
        let stageID: Int
        let severity: Double
        let message: String
    }

    private var worst: [Place: Entry] = [:]
    private var counts: [Place: Int] = [:]

    mutating func add(_ finding: Finding) {
        let place: Place = Place(kind: finding.kind, site: finding.subscription.site, stage: finding.stage.name)
        if finding.isNew { counts[place, default: 0] += 1 }
        guard finding.severity > worst[place]?.severity ?? -1 else { return }
        worst[place] = Entry(
            subscription: finding.subscription, stageID: finding.stage.id, severity: finding.severity,
            message: finding.message())
    }

    var subscriptions: [SubscriptionRecord] { worst.values.map(\.subscription) }

    var inOrder: [Inspector.Warning] {
        worst.map { place, entry in
            let record: SubscriptionRecord = entry.subscription
            let error: String? = place.kind == .unhandledError ? record.lock.withLock { record.errorText } : nil
            let message: String = entry.message + (error.map { " The error: \($0)" } ?? "")
            return Inspector.Warning(
                kind: place.kind, site: place.site, message: message, count: counts[place] ?? 1,
                subscriptionID: entry.subscription.id, stageID: entry.stageID)
        }.sorted { ($0.kind.rank, $0.stageID) < ($1.kind.rank, $1.stageID) }
    }
}
