import Foundation

/// A circle of lines in a file that is mapped into memory. Adding a line is a copy, with no system call, and the system
/// keeps it if the process dies. It is not thread-safe.
///
/// Safe: the mapping lives as long as this object, its size is checked before it is made, the counters are checked
/// before they are trusted, and every position is taken modulo the capacity.
final class Ring {
    enum Defect: Error {
        case damaged
        case newerVersion
    }

    /// The header's 64-bit words, after the magic.
    private enum Word: Int {
        case version = 1
        case end
        case start
        case linesRemoved
        case linesSettled
    }

    private static let magic: [UInt8] = Array("SKLQUEUE".utf8)
    private static let headerSize: Int = 64

    let capacity: Int
    private let memory: UnsafeMutableRawPointer
    /// Kept open for the sake of its lock.
    private let file: File?

    private init(_ file: File?, capacity: Int) throws {
        let flags: Int32 = file == nil ? MAP_PRIVATE | MAP_ANON : MAP_SHARED
        let size: Int = Ring.headerSize + capacity
        guard let mapped = mmap(nil, size, PROT_READ | PROT_WRITE, flags, file?.descriptor ?? -1, 0),
            mapped != MAP_FAILED
        else { throw LogError(errno: errno, "map \(file?.path ?? "the queue")") }
        (memory, self.file, self.capacity) = (mapped, file, capacity)
    }

    /// For when the disk has no room for a file.
    convenience init(inMemoryWithCapacity capacity: Int) throws {
        try self.init(nil, capacity: capacity)
    }

    convenience init(creating file: File, capacity: Int) throws {
        // Real zeros, since storing into a hole of a mapped file is a bus error once the disk is full.
        let size: Int = Ring.headerSize + capacity
        let zeros: [UInt8] = Array(repeating: 0, count: 64 << 10)
        for done in stride(from: 0, to: size, by: zeros.count) { try file.write(Array(zeros.prefix(size - done))) }
        try self.init(file, capacity: capacity)
        self[.version] = UInt64(Format.version)
        memory.copyMemory(from: Ring.magic, byteCount: Ring.magic.count)
    }

    convenience init(opening file: File) throws {
        let header: [UInt8] = try file.read(16)
        guard header.starts(with: Ring.magic) else { throw Defect.damaged }
        let version: UInt64 = header.dropFirst(8).reversed().reduce(0) { $0 << 8 | UInt64($1) }
        guard version <= Format.version else { throw Defect.newerVersion }
        let capacity: Int = try file.size() - Ring.headerSize
        guard Limits.queueSizes.contains(capacity) else { throw Defect.damaged }
        try self.init(file, capacity: capacity)
        guard start <= end, end - start <= capacity, max(end, linesRemoved) < 1 << 62, linesSettled <= linesRemoved
        else { throw Defect.damaged }
    }

    deinit {
        munmap(memory, Ring.headerSize + capacity)
    }

    /// How many bytes were ever added.
    var end: UInt64 { self[.end] }
    /// The position of the oldest line that waits.
    var start: UInt64 { self[.start] }
    /// How many lines precede `start`.
    var linesRemoved: UInt64 { self[.linesRemoved] }
    /// How many of those the log has, or counts as lost.
    var linesSettled: UInt64 { self[.linesSettled] }

    /// Adds a line no longer than the capacity, pushing out the oldest if need be. It moves `start`, then copies, then
    /// moves `end`, so that what lies between them is whole lines wherever the process dies.
    func append(_ line: [UInt8]) {
        while end - start > capacity - line.count {
            self[.start] += UInt64(oldestLineLength)
            self[.linesRemoved] += 1
        }
        let first: Int = offset(of: end)
        let untilWrap: Int = min(line.count, capacity - first)
        line.withUnsafeBytes { bytes in
            UnsafeMutableRawBufferPointer(rebasing: circle[first...]).copyMemory(
                from: UnsafeRawBufferPointer(rebasing: bytes[..<untilWrap]))
            circle.copyMemory(from: UnsafeRawBufferPointer(rebasing: bytes[untilWrap...]))
        }
        self[.end] += UInt64(line.count)
    }

    /// Records that the log accounts for everything before `position`, which is `lines` lines.
    func settle(upTo position: UInt64, lines: UInt64) {
        if position > start {
            self[.start] = position
            self[.linesRemoved] = lines
        }
        self[.linesSettled] = lines
    }

    /// `count` is at most the capacity.
    func bytes(from position: UInt64, count: Int) -> [UInt8] {
        let first: Int = offset(of: position)
        let untilWrap: Int = min(count, capacity - first)
        var bytes: [UInt8] = Array(UnsafeRawBufferPointer(rebasing: circle[first..<first + untilWrap]))
        bytes += UnsafeRawBufferPointer(rebasing: circle[..<(count - untilWrap)])
        return bytes
    }

    private var circle: UnsafeMutableRawBufferPointer {
        UnsafeMutableRawBufferPointer(start: memory + Ring.headerSize, count: capacity)
    }

    private var oldestLineLength: Int {
        let first: Int = offset(of: start)
        let newline: Int? =
            circle[first...].firstIndex(of: Format.newline)
            ?? circle.firstIndex(of: Format.newline).map { $0 + capacity }
        let waiting: Int = Int(end - start)
        return min(newline.map { $0 + 1 - first } ?? waiting, waiting)
    }

    private func offset(of position: UInt64) -> Int { Int(position % UInt64(capacity)) }

    private subscript(word: Word) -> UInt64 {
        get { UInt64(littleEndian: memory.load(fromByteOffset: 8 * word.rawValue, as: UInt64.self)) }
        // A call keeps the optimiser from merging or reordering the stores.
        @inline(never) set {
            memory.storeBytes(of: newValue.littleEndian, toByteOffset: 8 * word.rawValue, as: UInt64.self)
        }
    }
}
