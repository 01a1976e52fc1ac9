# prebuildify drives only node-gyp, so this file hands the work to the CMake build.
{
  "targets": [
    {
      "target_name": "all_cpus",
      "type": "none",
      "actions": [
        {
          "action_name": "cmake",
          "inputs": ["CMakeLists.txt"],
          "outputs": ["<(PRODUCT_DIR)/seamline.node"],
          "action": ["node", "<(module_root_dir)/scripts/build-native.mjs", "--all-cpus"],
          "msvs_cygwin_shell": 0,
        },
      ],
    },
  ],
}
