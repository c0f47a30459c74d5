import Dispatch
import SwiftSignalKit

/// Everything that has been recorded since the inspector was enabled.
///
/// Safe to share: a lock guards the state. A subscription's lock may be taken under it, and never the other way round.
final class Recorder: Monitor, @unchecked Sendable {
    private struct State {
        var options: Inspector.Options = Inspector.Options()
        var running: [StageID: Probe] = [:]
        var live: [Int: SubscriptionRecord] = [:]
        var ended: Fifo<SubscriptionRecord> = Fifo()
        var names: [Int: String] = [:]
        var producers: RunningProducers = RunningProducers()
        var warnings: WarningLog = WarningLog()
    }

    /// Shared by all recorders, because sinks outlive the one that numbered them.
    private static let lastID: Guarded<Int> = Guarded(0)

    private let state: Guarded<State> = Guarded(State())
    private let epoch: UInt64 = DispatchTime.now().uptimeNanoseconds

    var now: Instant { Instant(DispatchTime.now().uptimeNanoseconds - epoch) }

    func setOptions(_ options: Inspector.Options) {
        state.update { state in
            guard replace(&state.options, with: options).includesValues, !options.includesValues else { return }
            for probe in state.running.values { probe.subscription.excludeValues() }
            for record in Array(state.live.values) + state.warnings.subscriptions { record.excludeValues() }
            state.ended.forEach(while: { record in
                record.excludeValues()
                return true
            })
        }
    }

    func subscriptionDidStart(_ origin: Origin, type: Any.Type) -> any StageMonitor {
        let root: StageRecord = makeRecord(name: origin.entry, type: type, role: .plain)
        // In one step, so that opting out of values cannot miss it.
        return state.update { state in
            let subscription: SubscriptionRecord = SubscriptionRecord(
                root: root, origin: origin, options: state.options)
            let probe: Probe = Probe(root, in: subscription, under: nil, serial: 0, recorder: self)
            state.running[probe.id] = probe
            state.live[subscription.id] = subscription
            return probe
        }
    }

    func stageDidStart(_ label: StageLabel, type: Any.Type, under parentID: StageID) -> (any StageMonitor)? {
        let subscribing: Probe? = ThreadActivity.current.subscribing
        return state.update { state in
            guard let parent = state.running[parentID] else { return nil }
            let name: String = state.names[label.nameKey] ?? operatorName(function: label.name)
            state.names[label.nameKey] = name
            let record: StageRecord = makeRecord(name: name, type: type, role: label.role)
            let probe: Probe = Probe(
                record, in: parent.subscription, under: parent, serial: label.serial, recorder: self)
            parent.subscription.lock.withLock {
                record.facts.isInner = subscribing !== parent && !parent.record.inputs.isEmpty
                parent.record.add(record)
            }
            state.running[probe.id] = probe
            if probe.isProducer { state.producers.add(probe) }
            return probe
        }
    }

    func note(_ fact: StageFact, about stage: StageID) {
        state.update { $0.running[stage] }?.note(fact)
    }

    func stageDidEnd(_ probe: Probe) {
        state.update { state in
            state.running[probe.id] = nil
            if probe.isProducer { state.producers.remove(probe) }
            guard probe.parent == nil else { return }
            state.live[probe.subscription.id] = nil
            state.ended.append(probe.subscription)
            while state.ended.count > max(0, state.options.endedSubscriptions) { _ = state.ended.popFirst() }
        }
    }

    func warn(_ finding: Finding) {
        state.update { $0.warnings.add(finding) }
    }

    func checkForDuplicates(of producer: Probe) {
        state.update { state in
            if let finding = state.producers.reportDuplicate(of: producer) { state.warnings.add(finding) }
        }
    }

    func snapshot() -> Inspector.Snapshot {
        var records: [Int: SubscriptionRecord] = [:]
        var (warnings, lastID, options): (WarningLog, Int, Inspector.Options) = state.update { state in
            records = state.live
            state.ended.forEach(while: { records.updateValue($0, forKey: $0.id) == nil })
            var warnings: WarningLog = state.warnings
            for finding in state.producers.duplicates { warnings.add(finding) }
            return (warnings, Recorder.lastID.update { $0 }, state.options)
        }
        for record in warnings.subscriptions { records[record.id] = record }
        let subscriptions: [Inspector.Subscription] = records.keys.sorted().compactMap { records[$0] }.map { record in
            let subscription: Inspector.Subscription = record.lock.withLock { Inspector.Subscription(record, now: now) }
            subscription.root.addCurrentProblems(of: record, to: &warnings)
            return subscription
        }
        return Inspector.Snapshot(
            subscriptions, warnings: warnings.inOrder, time: now, lastID: lastID, includesValues: options.includesValues
        )
    }

    private func makeRecord(name: String, type: Any.Type, role: StageLabel.Role) -> StageRecord {
        let id: Int = Recorder.lastID.update { last in
            last &+= 1
            return last
        }
        return StageRecord(StageFacts(id: id, name: name, type: type, role: role, started: now))
    }
}

/// `map` for `map(_:)`. A first label that tells overloads apart stays, as in `take(until:)`.
func operatorName(function: String) -> String {
    let parts: [Substring] = function.split { "():".contains($0) }
    let isTelling: Bool = parts.count > 1 && !["_", "queue", "signal", "limit", "replay", "key"].contains(parts[1])
    return isTelling ? "\(parts[0])(\(parts[1]):)" : String(parts[0])
}
