// swift-tools-version:6.1

import PackageDescription

let package: Package = Package(
    name: "SSignalKit",
    platforms: [.macOS(.v10_13), .iOS(.v13), .tvOS(.v13), .watchOS(.v6)],
    products: [
        .library(name: "SwiftSignalKit", targets: ["SwiftSignalKit"]),
        .library(name: "SignalKitTesting", targets: ["SignalKitTesting"]),
        .executable(name: "username-demo", targets: ["UsernameDemo"]),
    ],
    targets: [
        .target(name: "CSignalKitPrimitives"),
        .target(name: "SwiftSignalKit", dependencies: ["CSignalKitPrimitives"]),
        .target(name: "SignalKitTesting", dependencies: ["SwiftSignalKit"]),
        .executableTarget(name: "UsernameDemo", dependencies: ["SwiftSignalKit"], path: "Examples/UsernameDemo"),
        .testTarget(name: "SwiftSignalKitTests", dependencies: ["SwiftSignalKit", "SignalKitTesting"]),
        .testTarget(name: "SignalKitTestingTests", dependencies: ["SignalKitTesting"]),
        .testTarget(name: "GuideTests", dependencies: ["SwiftSignalKit", "SignalKitTesting"]),
        .testTarget(name: "UsernameDemoTests", dependencies: ["UsernameDemo", "SignalKitTesting"]),
    ],
    swiftLanguageModes: [.v6]
)
