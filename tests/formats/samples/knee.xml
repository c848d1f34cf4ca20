<mujoco>
  <worldbody>
    <body name="trunk" pos="0 0 1">
      <freejoint/>
      <geom type="capsule" fromto="0 0 0 0 0 .5" size=".14" mass="40"/>
      <body name="thigh" pos="0 0 -.1">
        <joint axis="0 1 0" range="-100 30"/>
        <geom type="capsule" fromto="0 0 -.1 0 0 -.35" size=".07" mass="8"/>
        <body name="shin" pos="0 0 -.42">
          <joint name="flex" axis="0 1 0" range="0 120"/>
          <joint name="side" axis="1 0 0" range="0 2"/>
          <joint name="turn" axis="0 0 1" range="0 15"/>
          <geom type="capsule" fromto="0 0 -.05 0 0 -.4" size=".05" mass="4"/>
        </body>
      </body>
    </body>
  </worldbody>
</mujoco>
