<?xml version="1.0" encoding="UTF-8"?>
<!-- The icon view names no files in the accessibility tree, and dates would make equal desktops differ. -->
<channel name="thunar" version="1.0">
  <property name="default-view" type="string" value="ThunarDetailsView" />
  <property name="last-view" type="string" value="ThunarDetailsView" />
  <property name="last-details-view-visible-columns" type="string" value="THUNAR_COLUMN_NAME,THUNAR_COLUMN_SIZE" />
  <property name="last-side-pane" type="string" value="void" />
  <property name="last-window-maximized" type="bool" value="true" />
  <property name="misc-thumbnail-mode" type="string" value="THUNAR_THUMBNAIL_MODE_NEVER" />
  <property name="misc-volume-management" type="bool" value="false" />
</channel>
