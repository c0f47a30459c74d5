import Foundation
import SignalKitLogging
import SwiftSignalKit

// Usage: LoggingChild FOLDER COMMAND... It runs the commands in order, then those that it reads, one a line.

let folder = URL(fileURLWithPath: CommandLine.arguments[1])

func say(_ line: String) {
    FileHandle.standardOutput.write(Data("\(line)\n".utf8))
}

@inline(never)
func failFatally() {
    fatalError("the key is hunter2")
}

@inline(never)
func readBadPointer() -> Int {
    // Unsafe on purpose. The address spells "hunter".
    UnsafePointer<UInt8>(bitPattern: 0x6875_6E74_6572).map { Int($0.pointee) } ?? 0
}

@inline(never)
func recurse(_ depth: Int) -> Int {
    depth == .max ? 0 : recurse(depth + 1) ^ recurse(depth + 2)
}

/// A limit on the size of files makes writes fail part way, as a full disk does, and it binds root too.
func limitFiles(to size: rlim_t?) {
    #if canImport(Glibc)
    let resource = Int32(RLIMIT_FSIZE.rawValue)
    #else
    let resource = RLIMIT_FSIZE
    #endif
    signal(SIGXFSZ, SIG_IGN)
    var limit = rlimit()
    precondition(getrlimit(resource, &limit) == 0)
    limit.rlim_cur = size ?? limit.rlim_max
    precondition(setrlimit(resource, &limit) == 0)
}

@MainActor
func run(_ command: String) throws {
    let words = command.split(separator: " ").map(String.init)
    switch words[0] {
    case "relaunch": try Logger.relaunchWithCrashReports(directory: folder)
    case "open": Logger.shared = try Logger(directory: folder, maxFileSize: 16 << 10, maxFileCount: 1000)
    case "log": for number in 0..<Int(words[2])! { LogBridge.log(words[1], "\(number) \(private: "hunter2")") }
    case "console": Logger.shared.logToConsole = true
    case "escape": Logger.shared.log("Chat", "\u{1B}[2J\nnext")
    case "flush": say("flushed \(Logger.shared.flush())")
    case "failure": _ = (Logger.shared.failure |> take(1)).start(next: { say("failure \($0?.code == .EFBIG)") })
    case "limit": limitFiles(to: rlim_t(words[1]))
    // With the folder locked, nothing more leaves the queue.
    case "stall": precondition(flock(open(folder.path, O_RDONLY | O_CLOEXEC), LOCK_EX) == 0)
    case "say": say(words[1])
    case "trap": failFatally()
    case "abort": abort()
    case "pointer": say("\(readBadPointer())")
    case "overflow": say("\(recurse(0))")
    default: fatalError("Unknown command \(command)")
    }
}

for command in CommandLine.arguments.dropFirst(2) { try run(command) }
while let command = readLine() { try run(command) }
