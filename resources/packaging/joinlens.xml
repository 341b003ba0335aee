<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-joinlens">
    <comment>JoinLens workspace</comment>
    <sub-class-of type="application/json"/>
    <icon name="joinlens"/>
    <glob pattern="*.joinlens"/>
  </mime-type>
</mime-info>
