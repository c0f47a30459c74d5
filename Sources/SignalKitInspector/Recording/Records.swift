import SwiftSignalKit

/// Nanoseconds since the inspector was enabled.
typealias Instant = Int64

/// One event that a stage sent.
struct RecordedEvent: Sendable {
    enum Kind: Int, Sendable {
        case value
        case completion
        case error
    }

    let time: Instant
    /// The nanoseconds that its delivery took, once that is over.
    var duration: Int64 = 0
    /// The value or the error, if the app has opted in.
    var text: String?
    let kind: Kind
    let thread: Int32
}

/// What is known of one stage, apart from its inputs.
struct StageFacts: Sendable {
    let id: Int
    let name: String
    let type: Any.Type
    let role: StageLabel.Role
    let started: Instant
    /// Among all the inputs that the stage downstream has had, from 0.
    var position: Int = 0
    var isInner: Bool = false
    var label: String?
    var state: Inspector.Stage.State = .running
    var ended: Instant?
    var valueCount: Int = 0
    /// The values that its inputs have sent since it last sent one.
    var unanswered: Int = 0
    /// When the first value came from any input.
    var firstInput: Instant?
    var lastEvent: Instant?
    var busy: Int64 = 0
    var backlog: Int = 0
    /// The most that have waited since none did.
    var peakBacklog: Int = 0
    var hub: ObjectIdentifier?
    var omittedInputs: Int = 0
    var history: History = History()

    mutating func changeBacklog(by change: Int) {
        backlog += change
        peakBacklog = backlog > 0 ? max(peakBacklog, backlog) : 0
    }
}

/// The latest events of a stage, in a ring.
struct History: Sendable {
    private var ring: [RecordedEvent] = []
    private var newest: Int = -1

    var count: Int { ring.count }

    /// Counts from the oldest.
    subscript(position: Int) -> RecordedEvent { ring[(newest + 1 + position) % ring.count] }

    mutating func append(_ event: RecordedEvent, limit: Int) {
        guard limit > 0 else { return }
        newest = (newest + 1) % limit
        if newest == ring.count { ring.append(event) } else { ring[newest] = event }
    }

    mutating func setNewestDuration(_ duration: Int64) {
        if newest >= 0 { ring[newest].duration = duration }
    }

    mutating func eraseTexts() {
        for index in ring.indices { ring[index].text = nil }
    }
}

/// A node of a subscription's tree, guarded by that subscription's lock. It holds nothing of the app's.
final class StageRecord {
    /// At least this many ended inner signals are kept.
    private static let keptEnded: Int = 8

    /// Unchecked for speed. Safe: no access to it lasts over a call that could begin another.
    @exclusivity(unchecked) var facts: StageFacts
    private(set) var inputs: [StageRecord] = []
    private var endedSinceSweep: Int = 0

    init(_ facts: StageFacts) {
        self.facts = facts
    }

    func add(_ input: StageRecord) {
        input.facts.position = inputs.count + facts.omittedInputs
        inputs.append(input)
    }

    /// A zip's backlog follows from the counts, which holds too for one that is made of nested pairs.
    func countValue(at time: Instant, for receiver: StageRecord?) {
        facts.valueCount += 1
        facts.unanswered = 0
        if facts.role == .zipper { facts.changeBacklog(by: -inputs.count) }
        guard let receiver else { return }
        receiver.facts.unanswered += 1
        if receiver.facts.firstInput == nil { receiver.facts.firstInput = time }
        if receiver.facts.role == .zipper { receiver.facts.changeBacklog(by: 1) }
    }

    func eraseTexts() {
        facts.history.eraseTexts()
        for input in inputs { input.eraseTexts() }
    }

    /// Forgets the older of the ended inputs, in sweeps that take constant time for each. The first input stays, and
    /// so do all those of a join, where their positions matter.
    func inputDidEnd() {
        guard facts.role != .combiner, facts.role != .zipper else { return }
        endedSinceSweep += 1
        guard endedSinceSweep > max(StageRecord.keptEnded, inputs.count / 2) else { return }
        let ended: [StageRecord] = inputs.dropFirst().filter { $0.facts.state != .running }
        let dropped: Set<Int> = Set(ended.dropLast(StageRecord.keptEnded).map(\.facts.id))
        inputs.removeAll { dropped.contains($0.facts.id) }
        facts.omittedInputs += dropped.count
        endedSinceSweep = 0
    }
}

/// One subscription. Its own lock guards its tree, so that events of different subscriptions do not contend.
///
/// Safe to share: whatever is mutable, here and in the tree, is touched only under `lock`.
final class SubscriptionRecord: @unchecked Sendable {
    let lock: Guarded<Void> = Guarded(())
    let id: Int
    let root: StageRecord
    let origin: Origin
    let options: Inspector.Options
    /// `File.swift:LINE` of the call that started it or, failing that, of its first `trace`.
    var line: String?
    /// As in `options`, until the app opts out.
    private(set) var includesValues: Bool
    /// The description of the error that nobody handled.
    var errorText: String?

    init(root: StageRecord, origin: Origin, options: Inspector.Options) {
        id = root.facts.id
        self.root = root
        self.origin = origin
        self.options = options
        includesValues = options.includesValues
        line = origin.site.map { siteName(file: $0.file, line: $0.line) }
    }

    var site: String { lock.withLock { line } ?? origin.entry }

    func excludeValues() {
        lock.withLock {
            guard replace(&includesValues, with: false) else { return }
            errorText = nil
            root.eraseTexts()
        }
    }
}
