import SwiftSignalKit

/// A list that any thread can append to.
final class Log<Entry> {
    private let lock: Lock = Lock()
    private var storage: [Entry] = []

    var entries: [Entry] {
        var copy: [Entry] = []
        lock.locked { copy = storage }
        return copy
    }

    func append(_ entry: Entry) {
        lock.locked { storage.append(entry) }
    }
}
