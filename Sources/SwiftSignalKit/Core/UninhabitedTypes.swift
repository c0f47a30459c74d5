/// The error type of a signal that cannot fail.
public enum NoError: Sendable {}

/// The value type of a signal that sends no values.
public enum NoValue: Sendable {}
