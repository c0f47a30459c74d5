/// How much a log message matters. Levels compare in the order of the cases.
public enum LogLevel: Comparable, CaseIterable, Sendable {
    /// Detail for tracking down a problem. A logger leaves it out by default.
    case debug
    /// The normal course of events.
    case info
    /// Something went wrong, and the program can carry on.
    case warning
    /// Something failed.
    case error
}
