<mujoco model="crane">
  <compiler angle="degree" eulerseq="zyX"/>
  <default>
    <geom type="capsule" size="0.05 0.2" friction="0.7 0.1 0.1"/>
    <joint damping="1"/>
    <default class="thin">
      <geom size="0.03" density="500"/>
      <default class="knee">
        <joint axis="0 1 0" range="20 120" frictionloss="2"/>
      </default>
    </default>
  </default>
  <asset>
    <mesh name="wedge" vertex="0 0 0  1 0 0  0 1 0  0 0 1" scale="0.1 0.1 0.2"/>
  </asset>
  <worldbody>
    <geom type="plane" size="1 1 1"/>
    <body name="table" pos="3 0 0">
      <geom type="box" size="1 1 0.1"/>
    </body>
    <body name="trunk" pos="0 0 1.5">
      <freejoint/>
      <geom type="box" size="0.1 0.15 0.2"/>
      <body name="head" pos="0 0 0.3">
        <geom type="ellipsoid" size="0.1 0.08 0.12"/>
      </body>
      <body name="gimbal" pos="0 0.1 -0.2">
        <joint axis="1 0 0" range="-10 40"/>
        <inertial pos="0 0 0" mass="0.001" diaginertia="1e-6 1e-6 1e-6"/>
        <body name="thigh" childclass="thin">
          <joint axis="0 1 0" range="-90 30"/>
          <geom fromto="0 0 0 0 0 -0.4"/>
          <body name="shin" pos="0 0 -0.4">
            <joint class="knee"/>
            <geom pos="0 0 -0.2"/>
          </body>
        </body>
      </body>
      <frame pos="0 -0.2 0.1" euler="30 20 10">
        <body name="arm">
          <joint axis="1 0 0" range="-40 60"/>
          <joint axis="0 1 0" range="-30 30"/>
          <joint axis="0 0 1" range="-50 20"/>
          <geom type="cylinder" fromto="0 0 0 0 -0.3 0" mass="2"/>
          <body name="claw" pos="0 -0.35 0" zaxis="0 -1 0">
            <inertial pos="0.025 0.025 0.05" mass="0.5" diaginertia="0.001 0.001 0.0005"/>
            <joint type="slide" range="0 0.1"/>
            <geom type="mesh" mesh="wedge"/>
          </body>
        </body>
      </frame>
      <body name="tail" pos="-0.15 0 0" xyaxes="0 1 0 0 0 1">
        <joint type="ball" range="0 45"/>
        <geom type="sphere" pos="0 0 -0.1" size="0.08"/>
      </body>
    </body>
  </worldbody>
  <contact>
    <exclude body1="head" body2="shin"/>
  </contact>
  <actuator>
    <general body="arm"/>
  </actuator>
</mujoco>
