// swift-tools-version:6.1

import PackageDescription

// Compiled in, so that a program that is copied without a resource bundle can still write a report.
let reportPage: [Resource] = [
    "report.html", "report.css", "model.js", "warnings.js", "table.js", "graph.js", "timeline.js", "follow.js",
    "main.js",
].map { .embedInCode("Page/\($0)") }

let package: Package = Package(
    name: "SSignalKit",
    platforms: [.macOS(.v10_13), .iOS(.v13), .tvOS(.v13), .watchOS(.v6)],
    products: [
        .library(name: "SwiftSignalKit", targets: ["SwiftSignalKit"]),
        .library(name: "SignalKitTesting", targets: ["SignalKitTesting"]),
        .library(name: "SignalKitInspector", targets: ["SignalKitInspector"]),
        .executable(name: "username-demo", targets: ["UsernameDemo"]),
    ],
    targets: [
        .target(name: "CSignalKitPrimitives"),
        .target(name: "SwiftSignalKit", dependencies: ["CSignalKitPrimitives"]),
        .target(name: "SignalKitTesting", dependencies: ["SwiftSignalKit"]),
        .target(name: "SignalKitInspector", dependencies: ["SwiftSignalKit"], resources: reportPage),
        .executableTarget(
            name: "UsernameDemo", dependencies: ["SwiftSignalKit", "SignalKitInspector"], path: "Examples/UsernameDemo"),
        .testTarget(
            name: "SwiftSignalKitTests", dependencies: ["SwiftSignalKit", "SignalKitTesting", "SignalKitInspector"]),
        .testTarget(name: "SignalKitTestingTests", dependencies: ["SignalKitTesting"]),
        .testTarget(name: "SignalKitInspectorTests", dependencies: ["SignalKitInspector", "SignalKitTesting"]),
        .testTarget(name: "GuideTests", dependencies: ["SwiftSignalKit", "SignalKitTesting", "SignalKitInspector"]),
        .testTarget(name: "UsernameDemoTests", dependencies: ["UsernameDemo", "SignalKitTesting"]),
    ],
    swiftLanguageModes: [.v6]
)
