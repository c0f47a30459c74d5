/// Finds signals that are doing their work several times at once.
///
/// It counts the runs of a producer, and also of each signal downstream of one: two subscriptions to one `mapToSignal`
/// build a request each, and only the `mapToSignal` is the same.
struct RunningProducers {
    private var producers: [ObjectIdentifier: Probe] = [:]
    /// For each numbered signal, its stages that have producers running, and how many each has.
    private var runs: [UInt32: [ObjectIdentifier: (stage: Probe, producers: Int)]] = [:]

    mutating func add(_ producer: Probe) {
        producers[ObjectIdentifier(producer)] = producer
        for stage in numberedStages(from: producer) {
            runs[stage.serial, default: [:]][ObjectIdentifier(stage), default: (stage, 0)].producers += 1
        }
    }

    mutating func remove(_ producer: Probe) {
        producers[ObjectIdentifier(producer)] = nil
        for stage in numberedStages(from: producer) {
            let key: ObjectIdentifier = ObjectIdentifier(stage)
            runs[stage.serial]?[key]?.producers -= 1
            if runs[stage.serial]?[key]?.producers == 0 { runs[stage.serial]?[key] = nil }
            if runs[stage.serial]?.isEmpty == true { runs[stage.serial] = nil }
        }
    }

    /// The duplicated signal that is nearest to `producer`, if there is one.
    func duplicate(of producer: Probe) -> Finding? {
        let limit: Int = max(2, producer.subscription.options.duplicateStartCount)
        for stage in numberedStages(from: producer) {
            guard let twins = runs[stage.serial], twins.count >= limit else { continue }
            // A sample, so that the cost does not grow with the number of runs.
            return .duplicateStart(of: twins.values.prefix(16).map(\.stage), count: twins.count)
        }
        return nil
    }

    /// One finding for each signal that is duplicated now.
    var duplicates: [Finding] {
        var seen: Set<UInt32> = []
        return producers.values.compactMap { producer in
            let nearest: Probe? = numberedStages(from: producer).first { runs[$0.serial]?.count ?? 0 > 1 }
            guard let nearest, seen.insert(nearest.serial).inserted else { return nil }
            return duplicate(of: producer)
        }
    }

    private func numberedStages(from producer: Probe) -> [Probe] {
        sequence(first: producer, next: \.parent).filter { $0.serial != 0 }
    }
}
