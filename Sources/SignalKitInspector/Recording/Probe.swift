import SwiftSignalKit

/// Writes what happens at one stage into its record.
///
/// Probes point downstream and records upstream, so neither forms a cycle. Its flags skip exclusivity checks, which is
/// safe because each access is a single read or write.
final class Probe: StageMonitor {
    private static let longestText: Int = 200

    let id: StageID
    let record: StageRecord
    let subscription: SubscriptionRecord
    let parent: Probe?
    let serial: UInt32
    let isProducer: Bool
    let recorder: Recorder
    /// Guarded by the subscription's lock.
    @exclusivity(unchecked) private var isSubscribing: Bool = true
    /// Touched only by events, which never overlap.
    @exclusivity(unchecked) private var needsDuplicateCheck: Bool

    init(
        _ record: StageRecord, in subscription: SubscriptionRecord, under parent: Probe?, serial: UInt32,
        recorder: Recorder
    ) {
        // A sink has room for 32 bits, so the number repeats after four billion stages.
        id = StageID(number: max(1, UInt32(truncatingIfNeeded: record.facts.id)))
        self.record = record
        self.subscription = subscription
        self.parent = parent
        self.serial = serial
        self.recorder = recorder
        isProducer = record.facts.role == .producer
        needsDuplicateCheck = isProducer
    }

    func willSubscribe() {
        ThreadActivity.current.enter(self, isSubscribing: true, at: recorder.now)
    }

    func didSubscribe() {
        let time: CallTime = ThreadActivity.current.leave(at: recorder.now)
        subscription.lock.withLock {
            isSubscribing = false
            record.facts.busy += time.own
        }
    }

    func willSend<T>(_ value: T) {
        add(.value, text: describe(value))
    }

    func willFail<E>(_ error: E) {
        let text: String? = describe(error)
        if parent == nil, !subscription.origin.handlesErrors {
            subscription.lock.withLock { subscription.errorText = subscription.includesValues ? text : nil }
            recorder.warn(.unhandledError(at: self, type: type(of: error as Any)))
        }
        add(.error, text: text)
    }

    func willComplete() {
        add(.completion, text: nil)
    }

    func didSend() {
        let time: CallTime = ThreadActivity.current.leave(at: recorder.now)
        subscription.lock.withLock {
            record.facts.history.setNewestDuration(time.total)
            receiver.record.facts.busy += time.own
        }
    }

    func didStop(wasDisposed: Bool) {
        end(as: wasDisposed ? .disposed : .released)
    }

    func note(_ fact: StageFact) {
        subscription.lock.withLock {
            switch fact {
            case .backlog(let change):
                // What waits at a zip's gate has been counted when its input sent it.
                if record.facts.role != .zipper { record.facts.changeBacklog(by: change) }
            case .reads(let hub):
                record.facts.hub = hub
            case .traced(let label, let file, let line):
                let site: String = siteName(file: file, line: line)
                record.facts.label = "\(label) (\(site))"
                subscription.line = subscription.line ?? site
            }
        }
    }

    /// The stage whose callback an event of this one runs. The root's events go to the subscriber, which it stands for.
    private var receiver: Probe { parent ?? self }

    /// A description is the app's code, so this is never called under a lock.
    private func describe<Value>(_ value: Value) -> String? {
        guard subscription.options.includesValues, subscription.lock.withLock({ subscription.includesValues }) else {
            return nil
        }
        let thread: ThreadActivity = ThreadActivity.current
        let (began, excluded): (Instant, Int64) = (recorder.now, thread.excludedTime)
        defer { thread.excludedTime = excluded + recorder.now - began }
        // Scalars, since one character can be of any size.
        let text: String.UnicodeScalarView = String(describing: value).unicodeScalars
        let start: String = String(text.prefix(Probe.longestText))
        return text.dropFirst(Probe.longestText).isEmpty ? start : start + "…"
    }

    private func add(_ kind: RecordedEvent.Kind, text: String?) {
        let thread: ThreadActivity = ThreadActivity.current
        var event: RecordedEvent = RecordedEvent(time: recorder.now, text: text, kind: kind, thread: thread.number)
        let isLater: Bool = subscription.lock.withLock {
            if !subscription.includesValues { event.text = nil }
            record.facts.history.append(event, limit: subscription.options.eventsPerStage)
            record.facts.lastEvent = event.time
            if kind == .value { record.countValue(at: event.time, for: parent?.record) }
            return !isSubscribing
        }
        // Not at the start: a switch and `MetaDisposable.set` start the new run just before they stop the old one.
        // Again at the end, for a twin that started after the first value.
        if isLater, isProducer, replace(&needsDuplicateCheck, with: false) || kind != .value {
            recorder.checkForDuplicates(of: self)
        }
        if kind != .value { end(as: kind == .error ? .failed : .completed) }
        thread.enter(receiver, isSubscribing: false, at: event.time)
    }

    private func end(as state: Inspector.Stage.State) {
        let isFirst: Bool = subscription.lock.withLock {
            guard record.facts.state == .running else { return false }
            (record.facts.state, record.facts.ended, record.facts.backlog) = (state, recorder.now, 0)
            parent?.record.inputDidEnd()
            return true
        }
        if isFirst { recorder.stageDidEnd(self) }
    }
}
