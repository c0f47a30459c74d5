import Foundation

/// An open file or folder, which is closed when this is freed. `FileHandle` would raise on a full disk before macOS 11.
///
/// Safe: every pointer given to the system is to an array that outlives the call, with that array's count.
final class File {
    let descriptor: Int32
    let path: String

    /// A file that `flags` creates is for the owner only.
    init(_ path: String, _ flags: Int32) throws {
        descriptor = try attempt("open \(path)") { open(path, flags | O_CLOEXEC, 0o600) }
        self.path = path
    }

    deinit {
        close(descriptor)
    }

    static func write(_ bytes: [UInt8], to descriptor: Int32, path: String) throws {
        var rest: ArraySlice<UInt8> = bytes[...]
        while !rest.isEmpty {
            let count: Int = try attempt("write \(path)") { rest.withUnsafeBytes { systemWrite(descriptor, $0) } }
            rest = rest.dropFirst(count)
        }
    }

    func write(_ bytes: [UInt8]) throws {
        try File.write(bytes, to: descriptor, path: path)
    }

    /// Fewer than `count` bytes only at the end of the file.
    func read(_ count: Int, at offset: Int = 0) throws -> [UInt8] {
        var bytes: [UInt8] = Array(repeating: 0, count: count)
        let length: Int = try attempt("read \(path)") { pread(descriptor, &bytes, count, off_t(offset)) }
        return Array(bytes[..<length])
    }

    func size() throws -> Int {
        Int(try attempt("measure \(path)") { lseek(descriptor, 0, SEEK_END) })
    }

    func truncate(to size: Int) throws {
        try attempt("shorten \(path)") { ftruncate(descriptor, off_t(size)) }
    }

    /// False if the operation has `LOCK_NB` and the lock is taken.
    @discardableResult
    func lock(_ operation: Int32) throws -> Bool {
        try attempt("lock \(path)", ignoring: EWOULDBLOCK) { flock(descriptor, operation) } == 0
    }

    func synchronize() throws {
        try attempt("write \(path)") { fsync(descriptor) }
    }
}

/// Inside `File`, its own methods hide the system's `write`.
private func systemWrite(_ descriptor: Int32, _ bytes: UnsafeRawBufferPointer) -> Int {
    write(descriptor, bytes.baseAddress, bytes.count)
}
